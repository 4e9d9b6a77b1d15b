// Pose: turn joints, or drag hands and feet.
import * as THREE from 'three';
import { type Figure, type Joint, placeOf, shortName } from '../scene/figure';
import { Gizmo } from '../scene/gizmo';
import { limbsOf, reach } from '../scene/reach';
import type { Drag, Viewport } from '../scene/viewport';
import { button, note, section } from '../ui/controls';
import { box } from '../ui/dom';
import { needsRig } from './needs';
import type { OpenView } from './view';

function dragLimb(viewport: Viewport, figure: Figure, limb: Joint[], from: THREE.Vector2, done: () => void): Drag {
  const [start, before] = [placeOf(limb[limb.length - 1].bone), figure.getPose()];
  const leg = limb[0].role.startsWith('leg');
  const pole = leg ? figure.forward : figure.forward.negate();
  let moved = false;
  return {
    move(to) {
      moved = true;
      figure.setPose(before);
      reach(
        limb.map(({ bone }) => bone),
        viewport.shift(start, from, to).add(start),
        pole,
        leg,
      );
    },
    end: () => moved && done(),
  };
}

export const poseView: OpenView = (studio, figure, project) => {
  if (!figure.joints.length) return needsRig(studio, 'pose it');
  const { viewport, player } = studio;
  const bones = studio.bones!;
  const limbs = new Map(limbsOf(figure).map((limb) => [limb[limb.length - 1], limb]));
  const chosen = box('note', 'No joint is chosen.');
  const keep = (label: string, pose = figure.getPose()) => {
    studio.record(project, label, { pose });
    player.show(figure, pose);
  };
  const gizmo = new Gizmo(viewport, 'rotate', () => keep('Turn a joint'));
  const choose = (joint?: Joint) => {
    bones.chosen = joint;
    gizmo.hold(joint?.bone);
    chosen.textContent = joint ? `${shortName(joint)} is chosen.` : 'No joint is chosen.';
  };
  bones.marked = new Set(limbs.keys());
  return {
    panel: [
      section('Hands and feet', note('Drag a green joint, and its limb follows.')),
      section('Any joint', note('Click a joint, then drag one of its rings.'), chosen),
      button('Back to the rest pose', () => keep('Rest pose', {})),
      note('The pose is for trying the rig, painting and stills. It is not exported.'),
    ],
    hint: 'Drag a green joint · click any joint to turn it',
    showsBones: true,
    hover(pointer) {
      bones.hovered = bones.pick(viewport, pointer);
      viewport.redraw();
    },
    press(pointer) {
      const joint = bones.pick(viewport, pointer);
      const limb = joint && limbs.get(joint);
      if (gizmo.hot && !limb) return undefined;
      choose(joint);
      return limb && dragLimb(viewport, figure, limb, pointer, () => keep(`Move ${shortName(joint)}`));
    },
    close: () => gizmo.dispose(),
  };
};
