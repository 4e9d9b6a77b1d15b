// Weights: paint which joint moves the skin, over a heat map, in any pose.
import * as THREE from 'three';
import { ON_TOP } from '../scene/bones';
import { BRUSH_MODES, type Brush, Stroke } from '../scene/brush';
import { type Joint, shortName } from '../scene/figure';
import { Heat } from '../scene/heat';
import type { Hit } from '../scene/skin';
import type { Studio } from '../studio';
import { button, choice, field, menu, note, section, slider, toggle } from '../ui/controls';
import { box } from '../ui/dom';
import { nextFile } from '../work';
import { needsRig } from './needs';
import type { OpenView } from './view';

/** Dabs are at least this far apart, as a share of the radius, so that a slow hand paints no more than a quick one. */
const SPACING = 0.2;

const brush: Brush = { mode: 'add', radius: 0.05, strength: 0.3, bothSides: false };
let chosenName = '';

function rebind(studio: Studio): void {
  void studio.edit('Fresh weights', async (task, now) => {
    const file = nextFile(now.file);
    const { findings } = await task.run({ stage: 'skin', model: now.file, output: file, options: {} });
    return { file, findings, strokes: [], baked: 0 };
  });
}

function brushControls(): HTMLElement {
  return section(
    'Brush',
    choice(BRUSH_MODES, brush.mode, (mode) => (brush.mode = mode)),
    slider('Size', brush.radius, 0.01, 0.2, (radius) => (brush.radius = radius)),
    slider('Strength', brush.strength, 0.05, 1, (strength) => (brush.strength = strength)),
    toggle('Paint both sides', brush.bothSides, (on) => (brush.bothSides = on)),
    note('Mirror brushes in the weights of the opposite side.'),
  );
}

export const weightsView: OpenView = (studio, figure, project) => {
  if (!figure.joints.length) return needsRig(studio, 'paint weights');
  const { viewport, player } = studio;
  const [bones, skin, heat] = [studio.bones!, studio.skin(figure), new Heat(figure)];
  const ring = new THREE.Mesh(
    new THREE.RingGeometry(0.95, 1, 48),
    new THREE.MeshBasicMaterial({ ...ON_TOP, side: THREE.DoubleSide }),
  );
  const named = (name: string) => figure.joints.find((joint) => joint.name === name);
  const names = figure.joints.filter(({ role }) => !role.endsWith('.end')).map(({ name }) => name);
  const joints = menu(
    names,
    '',
    (name) => choose(named(name)!),
    (name) => shortName(named(name)!),
  );
  const choose = (joint: Joint) => {
    chosenName = joints.value = joint.name;
    heat.show((bones.chosen = joint));
    viewport.redraw();
  };
  let seen = '';
  const aim = (pointer: THREE.Vector2): Hit | undefined => {
    const moment = `${player.clip?.name} ${player.time}`;
    if (moment !== seen) skin.forgetPose();
    seen = moment;
    const hit = skin.cast(viewport.rayAt(pointer));
    ring.visible = !!hit;
    if (hit) ring.position.copy(hit.posed);
    if (hit) ring.lookAt(hit.normal.add(hit.posed));
    ring.scale.setScalar(brush.radius * figure.size);
    viewport.redraw();
    return hit;
  };
  const paint = (first: Hit) => {
    const stroke = new Stroke(skin, brush, bones.chosen!);
    let last = first.rest;
    stroke.dab(last);
    return {
      move(pointer: THREE.Vector2) {
        const place = aim(pointer)?.rest;
        if (place && place.distanceTo(last) > SPACING * brush.radius * figure.size) stroke.dab((last = place));
      },
      end() {
        skin.forgetPose();
        if (stroke.touched.size) studio.recordStroke(project, skin.record(stroke.touched));
      },
    };
  };
  choose(named(chosenName) ?? figure.joints.find(({ role }) => /^(arm|leg|wing)/.test(role)) ?? figure.joints[0]);
  viewport.scene.add(Object.assign(ring, { visible: false }));
  return {
    panel: [
      section(
        'Joint',
        field('Show', joints),
        box('legend'),
        box('ends note', box('', 'Not moved'), box('', 'Fully moved')),
      ),
      brushControls(),
      section(
        'In a pose',
        note('Faults show when a joint bends. Bend it under Pose, or stop a clip on the timeline, and paint there.'),
      ),
      button('Start again with fresh weights', () => rebind(studio)),
    ],
    hint: 'Drag on the model to paint · Shift-click to choose a joint · drag beside it to turn',
    showsBones: true,
    showsTimeline: true,
    hover: (pointer) => void (player.playing || aim(pointer)),
    press(pointer, event) {
      if (player.playing) player.toggle();
      const hit = aim(pointer);
      if (!event.shiftKey) return hit && paint(hit);
      const heaviest = hit && [...skin.read(hit.point)].sort((a, b) => b[1] - a[1])[0]?.[0];
      const joint = bones.pick(viewport, pointer) ?? heaviest;
      if (joint) choose(joint);
      return undefined;
    },
    close() {
      heat.dispose();
      ring.removeFromParent().geometry.dispose();
    },
  };
};
