// Tools: any stage, from a form built from its table of options.
import type { Project } from '../project';
import { type Result, type StageInfo, nameOf, newShelf } from '../server';
import type { Studio } from '../studio';
import type { Task } from '../ui/activity';
import { button, card, field, findingList, menu, note, primary } from '../ui/controls';
import { type Child, box, download, inWords, make } from '../ui/dom';
import { Form } from '../ui/form';
import { filesOf, nextFile, settledFile, stemOf } from '../work';
import type { OpenView } from './view';

/** Stages that have a tab to themselves. */
const ELSEWHERE = ['inspect', 'rig', 'convert'];

let chosenName = 'repair';
let last: { project: Project; stage: string; result: Result; files: File[] } | undefined;
const forms = new Map<string, Form>();

export function showTool(studio: Studio, name: string): void {
  chosenName = name;
  void studio.open(name === 'convert' ? 'export' : name === 'rig' ? 'rig' : 'tools');
}

async function run(studio: Studio, project: Project, { name, product }: StageInfo, form: Form): Promise<void> {
  const [shelf, now] = [newShelf(), project.now];
  const file = nextFile(now.file, shelf);
  const output = { model: file, picture: `${stemOf(file)}.png`, report: undefined }[product];
  const work = async (task: Task) => {
    const [model, options] = [await settledFile(studio, task, now), await form.read(shelf)];
    const result = await task.run({ stage: name, model, output, options });
    const further = product === 'model' ? result.files?.filter((path) => !result.output?.endsWith(nameOf(path))) : [];
    const files = await filesOf(product === 'model' ? { files: further, findings: [] } : result, shelf);
    last = { project, stage: name, result, files };
    return { file, findings: result.findings };
  };
  if (product === 'model') return void (await studio.edit(inWords(name), work));
  await studio.activity.track(inWords(name), work);
  await studio.refresh();
}

function picture(file: File): HTMLElement {
  const src = URL.createObjectURL(file);
  return make('img', { src, alt: file.name, onload: () => URL.revokeObjectURL(src) });
}

/** The result's plain fields, its findings and its files. */
function outcome(result: Result, files: File[]): Child {
  const plain = Object.entries(result).flatMap(([key, value]) => {
    const text = typeof value === 'number' ? (+value.toPrecision(value % 1 ? 3 : 15)).toLocaleString() : value;
    return typeof text === 'string' && !['output', 'status'].includes(key) ? [`${inWords(key)}: ${text}`] : [];
  });
  const worst = ['error', 'warning'] as const;
  const tone = worst.find((level) => result.findings.some(({ severity }) => severity === level)) ?? 'good';
  return [
    card(tone, typeof result.status === 'string' ? inWords(result.status) : 'Done', plain.join(' · ')),
    files.map((file) => [
      file.name.endsWith('.png') && picture(file),
      button(`Save ${file.name}`, () => download(file.name, file)),
    ]),
    findingList(result.findings),
  ];
}

export const toolsView: OpenView = (studio, _figure, project) => {
  const stages = studio.session.stages.filter(({ name }) => !ELSEWHERE.includes(name));
  const stage = stages.find(({ name }) => name === chosenName) ?? stages[0];
  const form = forms.get(stage.name) ?? new Form(stage.options);
  forms.set(stage.name, form);
  return {
    panel: [
      field(
        'Tool',
        menu(
          stages.map(({ name }) => name),
          stage.name,
          (name) => showTool(studio, name),
        ),
      ),
      box('', make('strong', {}, stage.summary), note(stage.help)),
      primary(`Run ${stage.name}`, () => void run(studio, project, stage, form)),
      last?.project === project && last.stage === stage.name && outcome(last.result, last.files),
      form.element,
    ],
    showsTimeline: true,
  };
};
