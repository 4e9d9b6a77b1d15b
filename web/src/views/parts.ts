// Parts: find what moves on a machine, try it, and correct its pivot.
import * as THREE from 'three';
import { ON_TOP } from '../scene/bones';
import { type Figure, type Part, placeOf } from '../scene/figure';
import { Gizmo } from '../scene/gizmo';
import { putJson } from '../server';
import type { Studio } from '../studio';
import { button, choice, field, findingList, menu, note, primary, section, slider } from '../ui/controls';
import { box, make } from '../ui/dom';
import { applyStage } from '../work';
import type { OpenView } from './view';

const AXES = ['x', 'y', 'z'] as const;

let chosenName = '';

async function correct(studio: Studio, label: string, { name }: Part, hint: object): Promise<void> {
  const hints = await putJson('hints.json', { version: 1, parts: [{ name, ...hint }] });
  await applyStage(studio, label, 'parts', { hints });
}

/** A ball on the pivot, and a rod along the axis. */
function makeMarker({ size }: Figure, pivot: THREE.Vector3, axis?: THREE.Vector3): THREE.Mesh {
  const material = new THREE.MeshBasicMaterial({ ...ON_TOP, color: 0xffc857 });
  const marker = new THREE.Mesh(new THREE.SphereGeometry(size / 90, 16, 12), material);
  marker.position.copy(pivot);
  if (!axis) return marker;
  const rod = new THREE.Mesh(new THREE.CylinderGeometry(size / 400, size / 400, 0.7 * size), material);
  rod.quaternion.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, axis);
  return marker.add(rod);
}

function trySlider(studio: Studio, figure: Figure, { node, type, axis, range }: Part): HTMLElement {
  const [low, high] = range && range[0] < range[1] ? range : [-Math.PI, Math.PI];
  const along = new THREE.Vector3(...(axis ?? [0, 1, 0]));
  return slider('Try it', 0, low, high, (amount) => {
    figure.setPose({});
    if (type === 'slide') node.translateOnAxis(along, amount);
    else node.rotateOnAxis(along, amount);
    studio.viewport.redraw();
  });
}

export const partsView: OpenView = (studio, figure, project) => {
  const { parts } = figure;
  const findings = findingList(project.now.findings);
  const part = parts.find(({ name }) => name === chosenName) ?? parts.find(({ axis }) => axis) ?? parts.at(0);
  if (!part) {
    const about = note('Splits off wheels, doors, lids and turrets, or what a character holds, each on its own pivot.');
    const find = primary('Find parts', () => void applyStage(studio, 'Find parts', 'parts', {}));
    return { panel: [section('Parts and pivots', about), find, findings] };
  }
  studio.player.show(figure, {});
  const axis = part.axis && new THREE.Vector3(...part.axis).transformDirection(part.node.matrixWorld);
  const marker = makeMarker(figure, placeOf(part.node), axis);
  const change = (label: string, hint: object) =>
    void correct(studio, label, part, {
      type: part.type,
      pivot: marker.position.toArray(),
      axis: axis?.toArray(),
      ...hint,
    });
  const gizmo = new Gizmo(studio.viewport, 'translate', () => change(`Move the pivot of ${part.name}`, {}));
  studio.viewport.scene.add(marker);
  gizmo.hold(marker);
  const show = (name: string) => {
    chosenName = name;
    void studio.refresh();
  };
  const rowText = (name: string) => [name, make('small', {}, parts.find((each) => each.name === name)?.type)];
  const setAxis = (name: string) => change('Set an axis', { axis: AXES.map((each) => +(each === name)) });
  const coordinates = AXES.map((name) => {
    const value = String(+marker.position[name].toFixed(4));
    const input = make('input', { type: 'number', step: 'any', value, ariaLabel: `Pivot ${name}` });
    input.onchange = () => {
      marker.position[name] = input.valueAsNumber || 0;
      change(`Move the pivot of ${part.name}`, {});
    };
    return input;
  });
  return {
    panel: [
      section(
        'Parts',
        box(
          'rows',
          choice(
            parts.map(({ name }) => name),
            part.name,
            show,
            rowText,
          ),
        ),
      ),
      section(
        'Motion',
        field(
          'Type',
          menu(['hinge', 'spin', 'slide', 'fixed'], part.type, (type) => change('Set a type', { type })),
        ),
        axis &&
          choice<string>(
            AXES,
            AXES.find((name) => Math.abs(axis[name]) > 0.999) ?? '',
            setAxis,
            (name) => `Axis ${name.toUpperCase()}`,
          ),
        axis && trySlider(studio, figure, part),
      ),
      section('Pivot, in metres', box('columns', coordinates)),
      button('Animate it', () => void studio.open('animate')),
      findings,
    ],
    hint: 'Drag an arrow to move the pivot',
    close() {
      gizmo.dispose();
      marker.removeFromParent().geometry.dispose();
    },
  };
};
