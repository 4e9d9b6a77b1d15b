// Check: the readiness checklist, with each fault marked on the model.
import * as THREE from 'three';
import type { Triple } from '../project';
import { ON_TOP } from '../scene/bones';
import type { Figure } from '../scene/figure';
import type { Options } from '../server';
import type { Studio } from '../studio';
import { type Tone, button, card, findingList, note, primary, section } from '../ui/controls';
import { type Child, box, fill, icon, inWords, make } from '../ui/dom';
import { applyStage } from '../work';
import { showTool } from './tools';
import type { OpenView } from './view';

interface Check {
  id: string;
  ok: boolean;
  message?: string;
  place?: string | null;
  points?: Triple[];
  fix?: string | null;
  verdict?: string;
}

interface Checklist {
  kind: 'deforming' | 'mechanical' | 'static';
  plan: string | null;
  triangles: number;
  size: Triple;
  checks: Check[];
  verdict: string;
}

const VERDICTS: Record<string, [Tone, string]> = {
  ready: ['good', 'Ready'],
  fix: ['warning', 'A few things to mend'],
  retopologise: ['warning', 'Its edges need laying afresh'],
  regenerate: ['error', 'Too broken to mend'],
};

const checklists = new Map<string, Promise<Checklist | undefined>>();

function inspect(studio: Studio, model: string): Promise<Checklist | undefined> {
  const run = async () => {
    const result = await studio.activity.track('Checking', (task) =>
      task.run({ stage: 'inspect', model, options: {} }),
    );
    if (!result) checklists.delete(model);
    return result as Checklist | undefined;
  };
  return checklists.get(model) ?? checklists.set(model, run()).get(model)!;
}

/** A fix is a command where it can be. One with a blank to fill in, such as LENGTH, opens its form. */
function fixControl(studio: Studio, { id, fix }: Check): Child {
  const [, stage, flags] = /^sinew (\w+) .*\.glb['"]?((?: --[\w-]+(?: [\w.]+)?)*)$/.exec(fix ?? '') ?? [];
  if (!stage) return fix && note(fix);
  const options: Options = {};
  for (const [, name, value] of flags.matchAll(/--([\w-]+)(?: ([\w.]+))?/g)) options[name] = value ?? 'true';
  if (/ [A-Z]{2,}/.test(flags)) return button('Fix…', () => showTool(studio, stage));
  const mend = button('Fix', () => void applyStage(studio, `Fix ${inWords(id).toLowerCase()}`, stage, options));
  return Object.assign(mend, { title: `sinew ${stage}${flags}` });
}

function markFaults(figure: Figure, check: Check): THREE.InstancedMesh {
  const points = check.points ?? [];
  const material = new THREE.MeshBasicMaterial({ ...ON_TOP, color: check.verdict === 'ready' ? 0xffc857 : 0xff4d5e });
  const marks = new THREE.InstancedMesh(new THREE.SphereGeometry(figure.size / 170, 10, 6), material, points.length);
  points.forEach((point, index) => marks.setMatrixAt(index, new THREE.Matrix4().setPosition(...point)));
  return marks;
}

function faultRow(studio: Studio, check: Check, focus: (check?: Check) => void): HTMLElement {
  const text = box('', make('strong', {}, inWords(check.id)), note(check.message, check.place && ` (${check.place})`));
  const row = box(`check ${check.verdict === 'ready' ? 'warning' : 'error'}`, icon('alert'), text);
  const fix = fixControl(studio, check);
  if (fix instanceof HTMLElement) (fix instanceof HTMLButtonElement ? row : text).append(fix);
  return Object.assign(row, { onmouseenter: () => focus(check), onmouseleave: () => focus() });
}

function summary(studio: Studio, figure: Figure, list: Checklist): Child {
  const [tone, title] = VERDICTS[list.verdict];
  const size = list.size.map((metres) => Number(metres.toPrecision(3))).join(' × ');
  const rigged = figure.joints.length > 0;
  const [next, tab] =
    list.kind === 'mechanical' ? ['Find its parts', 'parts'] : rigged ? ['Animate', 'animate'] : ['Rig', 'rig'];
  return [
    card(tone, title, `${inWords(list.plan ?? list.kind)} · ${list.triangles.toLocaleString()} triangles · ${size} m`),
    primary(`Next: ${next}`, () => void studio.open(tab)),
  ];
}

export const checkView: OpenView = (studio, figure, project) => {
  const body = box('stack', note('Checking the model…'));
  const marks = new Map<Check, THREE.InstancedMesh>();
  const group = new THREE.Group();
  const focus = (chosen?: Check) => {
    for (const [check, mesh] of marks) mesh.visible = !chosen || check === chosen;
    studio.viewport.redraw();
  };
  studio.player.show(figure, {});
  studio.viewport.scene.add(group);
  void inspect(studio, figure.file).then((list) => {
    if (!list)
      return fill(
        body,
        button('Check again', () => void studio.refresh()),
      );
    const [faults, passed] = [false, true].map((ok) => list.checks.filter((check) => check.ok === ok));
    for (const check of faults) group.add(marks.set(check, markFaults(figure, check)).get(check)!);
    fill(
      body,
      summary(studio, figure, list),
      faults.length > 0 &&
        section(
          'Found',
          faults.map((check) => faultRow(studio, check, focus)),
        ),
      section(
        'Passed',
        box(
          'passed',
          passed.map(({ id }) => box('check good', icon('tick'), inWords(id))),
        ),
      ),
      studio.stage('review') && button('Test how it moves…', () => showTool(studio, 'review')),
    );
    focus();
  });
  return {
    panel: [body, findingList(project.now.findings)],
    hint: 'Drag to turn · right-drag to pan · scroll to zoom',
    close: () => {
      group.removeFromParent();
      for (const mesh of marks.values()) mesh.dispose().geometry.dispose();
    },
  };
};
