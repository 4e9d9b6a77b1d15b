// Drive: steer the character with the keyboard, as in a game, alone or at the head of a crowd.
import * as THREE from 'three';
import { Actor, type Repertoire, STATES, type State, repertoireOf } from '../scene/actor';
import type { Figure } from '../scene/figure';
import { Ground } from '../scene/ground';
import { BACKDROP, type Viewport } from '../scene/viewport';
import { button, choice, keyList, note, pressed, primary, section } from '../ui/controls';
import { box, inWords, make } from '../ui/dom';
import { applyStage } from '../work';
import { needsRig } from './needs';
import type { OpenView } from './view';

const SLOPES = { flat: 0, gentle: 10, steep: 22 };
const CROWDS = ['1', '25', '100', '400'];
const ACTIONS: Record<string, State> = { Space: 'attack', KeyH: 'hit', KeyK: 'defeat' };
/** A longer frame, as after the tab was hidden, counts as this. */
const LONGEST_STEP = 0.25;

const settings = { slope: 'flat' as keyof typeof SLOPES, crowd: '1' };

class Playground {
  readonly ground: Ground;
  actors: Actor[] = [];
  private readonly keys = new Set<string>();
  private readonly listening = new AbortController();
  private spread = 0;

  constructor(
    private readonly viewport: Viewport,
    private readonly figure: Figure,
    private readonly repertoire: Repertoire,
  ) {
    this.ground = new Ground(figure.size);
    this.ground.setSteepest(SLOPES[settings.slope]);
    figure.root.visible = viewport.floor.visible = false;
    viewport.scene.add(this.ground.mesh).fog = new THREE.Fog(BACKDROP, 8 * figure.size, this.ground.reach);
    viewport.orbit.enablePan = viewport.orbit.zoomToCursor = false;
    const { signal } = this.listening;
    addEventListener('keydown', (event) => this.keyDown(event), { signal });
    addEventListener('keyup', ({ code }) => this.keys.delete(code), { signal });
    addEventListener('blur', () => this.keys.clear(), { signal });
    this.gather(Number(settings.crowd));
  }

  /** The crowd stands in a sunflower's spiral around its leader, and does as the leader does. */
  gather(count: number): void {
    const { camera, orbit, scene } = this.viewport;
    const { size, bounds } = this.figure;
    for (const actor of this.actors) actor.dispose();
    this.actors = Array.from({ length: count }, (_, index) => {
      const actor = new Actor(this.figure, this.repertoire, this.ground);
      actor.root.position.setFromCylindricalCoords(0.62 * size * Math.sqrt(index), 2.39996 * index, 0);
      scene.add(actor.root);
      return actor;
    });
    this.spread = size * (1 + 0.62 * Math.sqrt(count));
    orbit.target.set(0, (bounds.max.y - bounds.min.y) / 2, 0);
    const back = Math.min(2.5 * this.spread, 16 * size);
    camera.position
      .set(0.55, count > 1 ? 0.5 : 0.3, 0.8)
      .setLength(back)
      .add(orbit.target);
    orbit.update();
  }

  act(state: State): void {
    for (const actor of this.actors) actor.act(state);
  }

  update(seconds: number): void {
    const { camera, orbit } = this.viewport;
    const held = (...codes: string[]) => Number(codes.some((code) => this.keys.has(code)));
    const right = held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft');
    const back = held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp');
    const way = right || back ? orbit.getAzimuthalAngle() + Math.atan2(right, back) : undefined;
    const leader = this.actors[0].root.position;
    const before = leader.clone();
    for (const actor of this.actors)
      actor.update(Math.min(seconds, LONGEST_STEP), way, !!held('ShiftLeft', 'ShiftRight'));
    for (const follower of [camera.position, orbit.target]) follower.add(leader).sub(before);
    const lowest = this.ground.heightAt(camera.position.x, camera.position.z) + 0.2 * this.figure.size;
    camera.position.y = Math.max(camera.position.y, lowest);
    orbit.update();
    this.ground.follow(leader);
    this.viewport.light(leader, this.spread);
  }

  close(): void {
    const { viewport, figure } = this;
    this.listening.abort();
    for (const actor of this.actors) actor.dispose();
    viewport.scene.remove(this.ground.mesh).fog = null;
    this.ground.dispose();
    figure.root.visible = viewport.floor.visible = viewport.orbit.enablePan = viewport.orbit.zoomToCursor = true;
    viewport.stand(figure);
    viewport.frame(figure);
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    this.keys.add(event.code);
    if (event.code in ACTIONS) this.act(ACTIONS[event.code]);
    if (/^(Space|Arrow)/.test(event.code)) event.preventDefault();
  }
}

/** Shows the mean time between frames, twice a second. */
function frameMeter(viewport: Viewport): { element: HTMLElement; add(seconds: number): void } {
  const [time, load] = [make('strong', {}, 'Measuring…'), note(' ')];
  let [sum, frames] = [0, 0];
  const add = (seconds: number) => {
    [sum, frames] = [sum + seconds, frames + Number(seconds > 0)];
    if (sum < 0.5) return;
    const { calls, triangles } = viewport.renderer.info.render;
    time.textContent = `${((1000 * sum) / frames).toFixed(1)} ms a frame`;
    load.textContent = `${Math.round(frames / sum)} fps · ${triangles.toLocaleString()} triangles · ${calls} draws`;
    sum = frames = 0;
  };
  return { element: box('card info', time, load), add };
}

export const driveView: OpenView = (studio, figure) => {
  if (!figure.joints.length) return needsRig(studio, 'drive it');
  const repertoire = repertoireOf(figure);
  const legged = figure.joints.some(({ role }) => role.startsWith('leg'));
  const missing = STATES.filter((state) => !repertoire[state] && (legged || state !== 'run'));
  const clips = missing.map((state) => (state === 'move' && legged ? 'walk' : state)).join();
  const complete = () => void applyStage(studio, 'Make clips', 'animate', { clips });
  if (!repertoire.move) {
    const about = note('To be driven, the character needs clips in which it stands, moves, attacks, is hit and falls.');
    return { panel: [section('No clips yet', about), primary('Make them', complete)] };
  }
  studio.player.show(figure, {});
  const playground = new Playground(studio.viewport, figure, repertoire);
  const meter = frameMeter(studio.viewport);
  const states = STATES.filter((state) => repertoire[state]);
  const lamps = states.map((state) => button(inWords(state), () => playground.act(state)));
  const slopes = Object.keys(SLOPES) as (keyof typeof SLOPES)[];
  return {
    panel: [
      section('State', box('tiles states', box('choice', lamps))),
      missing.length > 0 && button(`Make ${missing.join(', ')}`, complete),
      section(
        'Keys',
        keyList([
          ['W A S D', 'Move'],
          ['Shift', 'Run'],
          ['Space', 'Attack'],
          ['H', 'Take a hit'],
          ['K', 'Fall'],
        ]),
      ),
      section(
        'Ground',
        choice(slopes, settings.slope, (slope) => playground.ground.setSteepest(SLOPES[(settings.slope = slope)])),
      ),
      section(
        'Crowd',
        choice(CROWDS, settings.crowd, (crowd) => playground.gather(Number((settings.crowd = crowd)))),
        meter.element,
      ),
    ],
    hint: 'W A S D or the arrows to move · drag to look around',
    frame(seconds) {
      playground.update(seconds);
      meter.add(seconds);
      lamps.forEach((lamp, index) => pressed(lamp, states[index] === playground.actors[0].state));
      return true;
    },
    close: () => playground.close(),
  };
};
