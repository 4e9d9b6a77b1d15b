// Rig: fit a skeleton, and correct it by dragging joints.
import type * as THREE from 'three';
import type { Version } from '../project';
import { type Figure, type Joint, shortName } from '../scene/figure';
import type { Drag } from '../scene/viewport';
import { newShelf } from '../server';
import type { Studio } from '../studio';
import { button, card, choice, findingList, note, primary, section, toggle } from '../ui/controls';
import { type Child, box, inWords, make } from '../ui/dom';
import { Form } from '../ui/form';
import { rigModel } from '../work';
import type { OpenView } from './view';

const PLAN_WORDS: Record<string, string> = {
  auto: 'Let Sinew tell',
  biped: 'Two legs',
  quadruped: 'Four legs',
  hexapod: 'Six legs',
  octopod: 'Eight legs',
  avian: 'Bird',
  serpentine: 'Snake',
  aquatic: 'Fish',
  chain: 'Rope, flag',
};
/** Options that this view sets in its own way. */
const TAKEN = ['plan', 'hints', 'save-hints', 'paint'];
/** A press that moves less is a click. */
const SLACK_PIXELS = 3;

let mirrored = true;
let form: Form | undefined;

/** Where the joint goes, and with mirroring its twin. A joint with no twin then stays between the sides. */
function movedPlaces(figure: Figure, joint: Joint, shift: THREE.Vector3): [Joint, THREE.Vector3][] {
  const { normal } = figure.middle;
  const central = mirrored && !joint.twin && Math.abs(figure.middle.distanceToPoint(joint.home)) < figure.size / 50;
  const places: [Joint, THREE.Vector3][] = [
    [joint, joint.home.clone().add(central ? shift.projectOnPlane(normal) : shift)],
  ];
  if (mirrored && joint.twin) places.push([joint.twin, joint.twin.home.clone().add(shift.reflect(normal))]);
  return places;
}

function refit(studio: Studio, label: string, { rig }: Version, pins: Version['pins']): void {
  void rigModel(studio, label, rig ? { ...rig.options, plan: rig.plan } : {}, pins);
}

function dragJoint(studio: Studio, figure: Figure, now: Version, joint: Joint, from: THREE.Vector2): Drag {
  const { moved } = studio.bones!;
  return {
    move(to) {
      if (!moved.size && to.distanceTo(from) < SLACK_PIXELS) return;
      const shift = studio.viewport.shift(joint.home, from, to);
      for (const [each, place] of movedPlaces(figure, joint, shift)) moved.set(each, place);
    },
    end() {
      const pins = Object.fromEntries([...moved].map(([{ role }, place]) => [role, place.toArray()]));
      if (moved.size) refit(studio, `Move ${shortName(joint)}`, now, { ...now.pins, ...pins });
    },
  };
}

function verdict({ joints }: Figure, { rig }: Version): Child {
  if (!rig) return card('info', `${joints.length} joints`, 'Dragging a joint, or rigging again, replaces this rig.');
  const text = `${joints.length} joints · confidence ${Math.round(100 * rig.confidence)}%`;
  return card(rig.confidence < 0.5 ? 'warning' : 'good', `Rigged as ${rig.plan}`, text);
}

export const rigView: OpenView = (studio, figure, project) => {
  const { now } = project;
  const bones = studio.bones!;
  const { options } = studio.stage('rig')!;
  const rigged = figure.joints.length > 0;
  const pinned = Object.keys(now.pins).length;
  const more = (form ??= new Form(options.filter(({ name }) => !TAKEN.includes(name))));
  const pointed = box('note', 'Point at a joint to see its name.');
  let plan = String(now.rig?.options.plan ?? 'auto');
  const rig = async () => {
    const samePlan = plan === now.rig?.plan || plan === now.rig?.options.plan;
    await rigModel(studio, 'Rig', { ...(await more.read(newShelf())), plan }, samePlan ? now.pins : {});
  };
  const planText = (name: string) => [inWords(name), make('small', {}, PLAN_WORDS[name])];
  const plans = choice(options.find(({ name }) => name === 'plan')!.choices, plan, (name) => (plan = name), planText);
  studio.player.show(figure, {});
  bones.marked = new Set(figure.joints.filter(({ role }) => role in now.pins));
  return {
    panel: [
      rigged && [
        verdict(figure, now),
        primary('Next: Animate', () => void studio.open('animate')),
        findingList(now.findings),
        section(
          'Correct it',
          note('Drag a joint to where it belongs. It turns green, and the rest of the rig refits around it.'),
          toggle('Mirror to the other side', mirrored, (on) => (mirrored = on)),
          pinned > 0 && button(`Release ${pinned} pinned`, () => refit(studio, 'Release joints', now, {})),
          pointed,
        ),
      ],
      section('Body plan', box('tiles', plans)),
      rigged ? button('Rig again', () => void rig()) : primary('Rig', () => void rig()),
      make('details', {}, make('summary', {}, 'More options'), more.element),
    ],
    hint: rigged ? 'Drag a joint to move it · turn the view to set its depth' : 'No markers needed: just press Rig',
    showsBones: true,
    hover(pointer) {
      const joint = bones.pick(studio.viewport, pointer);
      if (joint === bones.hovered) return;
      bones.hovered = joint;
      if (joint) pointed.textContent = `${joint.name} · ${joint.role}`;
      studio.viewport.redraw();
    },
    press(pointer) {
      const joint = bones.pick(studio.viewport, pointer);
      return joint?.role ? dragJoint(studio, figure, project.now, joint, pointer) : undefined;
    },
  };
};
