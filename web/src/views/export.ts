// Export: the model as an engine wants it.
import { zipSync } from 'fflate';
import type { Project } from '../project';
import { nameOf, newShelf } from '../server';
import type { Studio } from '../studio';
import { card, choice, findingList, primary, section } from '../ui/controls';
import { type Child, box, download, fill, make } from '../ui/dom';
import { Form } from '../ui/form';
import { filesOf, settledFile, stemOf } from '../work';
import type { OpenView } from './view';

/** Each target's title and the extension that it takes. A plain GLB has no target. */
const TARGETS: Record<string, [string, string]> = {
  plain: ['As it is', 'glb'],
  unity: ['Unity', 'fbx'],
  unreal: ['Unreal', 'fbx'],
  godot: ['Godot', 'glb'],
  roblox: ['Roblox', 'fbx'],
  blender: ['Blender', 'glb'],
  maya: ['Maya', 'fbx'],
  web: ['Web', 'glb'],
  vrm: ['Avatar', 'vrm'],
  print: ['3D print', '3mf'],
};

let target = 'plain';
let form: Form | undefined;

async function zip(name: string, files: File[]): Promise<File> {
  const entry = async (file: File) => [file.name, new Uint8Array(await file.arrayBuffer())] as const;
  const archive: Uint8Array = zipSync(Object.fromEntries(await Promise.all(files.map(entry))), { level: 0 });
  return new File([archive], `${name}.zip`);
}

/** Gives what there is to say of the export. */
function save(studio: Studio, { now }: Project, more: Form): Promise<Child> {
  return studio.activity.track('Export', async (task) => {
    const [shelf, stem] = [newShelf(), stemOf(nameOf(now.file))];
    const options = await more.read(shelf);
    if (target !== 'plain') options.target = target;
    const output = `${shelf}/${stem}.${String(options.format ?? TARGETS[target][1])}`;
    const result = await task.run({ stage: 'convert', model: await settledFile(studio, task, now), output, options });
    const files = await filesOf(result, shelf);
    const saved = files.length > 1 ? await zip(stem, files) : files[0];
    download(saved.name, saved);
    const content = files.length > 1 ? files.map(({ name }) => name).join(', ') : 'It is with your downloads.';
    return [card('good', `Saved ${saved.name}`, content), findingList(result.findings)];
  });
}

export const exportView: OpenView = (studio, _figure, project) => {
  const more = (form ??= new Form(studio.stage('convert')!.options.filter(({ name }) => name !== 'target')));
  const outcome = box('stack');
  const text = (name: string) => [TARGETS[name][0], make('small', {}, TARGETS[name][1].toUpperCase())];
  return {
    panel: [
      section(
        'Export for',
        box(
          'tiles',
          choice(Object.keys(TARGETS), target, (name) => (target = name), text),
        ),
      ),
      primary('Download', () => void save(studio, project, more).then((said) => fill(outcome, said))),
      outcome,
      make('details', {}, make('summary', {}, 'More options'), more.element),
    ],
    showsTimeline: true,
  };
};
