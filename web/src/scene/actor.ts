// A copy of a figure that moves as in a game: a state machine over its clips, on the ground.
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { type Clip, type Figure, placeOf } from './figure';
import type { Ground } from './ground';
import { limbsOf, reach } from './reach';

export const STATES = ['idle', 'move', 'run', 'attack', 'hit', 'defeat'] as const;
export type State = (typeof STATES)[number];
export type Repertoire = Partial<Record<State, Clip>>;

const UP = THREE.Object3D.DEFAULT_UP;
const FADE_SECONDS = 0.18;
const TURN_RATE = 7; // radians a second
/** An action interrupts any of lower rank. */
const RANK: Record<State, number> = { idle: 0, move: 0, run: 0, attack: 1, hit: 2, defeat: 3 };

/** The actor does the travelling, so a clip's own is taken out. */
function inPlace(clip: Clip): Clip {
  if (!clip.loop || clip.root_motion === 'in_place') return clip;
  const animation = clip.animation.clone();
  for (const { times, values } of animation.tracks.filter(({ name }) => name.endsWith('.position'))) {
    const drift = [0, 1, 2].map((axis) => values[values.length - 3 + axis] - values[axis]);
    values.forEach((value, at) => (values[at] = value - (drift[at % 3] * times[(at / 3) | 0]) / animation.duration));
  }
  return { ...clip, animation };
}

/** The clip for each state, by its contract or else its name. */
export function repertoireOf({ clips }: Figure): Repertoire {
  const ahead = clips.filter((clip) => !clip.heading);
  const named = (pattern: RegExp) => ahead.find((clip) => pattern.test(clip.name));
  const serving = (state: State) => ahead.find((clip) => clip.state === state);
  const found: Repertoire = {
    idle: serving('idle') ?? named(/idle/i),
    move: named(/walk/i) ?? serving('move') ?? named(/move|fly|swim|slither|run/i),
    run: named(/run|gallop/i),
    attack: serving('attack') ?? named(/attack|punch|bite/i),
    hit: serving('hit') ?? named(/hit|hurt/i),
    defeat: serving('defeat') ?? named(/defeat|death|die/i),
  };
  return Object.fromEntries(Object.entries(found).flatMap(([state, clip]) => (clip ? [[state, inPlace(clip)]] : [])));
}

export class Actor {
  /** Its origin is between the feet, and it faces +Z. */
  readonly root = new THREE.Group();
  state: State = 'idle';
  heading = 0;
  private readonly mixer: THREE.AnimationMixer;
  private readonly legs: THREE.Object3D[][];
  private action?: THREE.AnimationAction;
  /** The legs' turns as the clips left them. The mixer writes only what it changes, so they are put back each frame. */
  private unplanted: [THREE.Object3D, THREE.Quaternion][] = [];

  constructor(
    private readonly figure: Figure,
    private readonly repertoire: Repertoire,
    private readonly ground: Ground,
  ) {
    const body = clone(figure.root);
    const { bounds, forward } = figure;
    const feet = figure.joints.find(({ role }) => role === 'spine[0]')?.home ?? bounds.getCenter(new THREE.Vector3());
    const facing = new THREE.Group().add(body).rotateY(-Math.atan2(forward.x, forward.z));
    body.position.set(-feet.x, -bounds.min.y, -feet.z);
    body.visible = true;
    this.root.add(facing);
    this.mixer = new THREE.AnimationMixer(body);
    const legs = limbsOf(figure).filter(([{ role }]) => role.startsWith('leg'));
    this.legs = legs.map((leg) => leg.flatMap(({ bone }) => body.getObjectByName(bone.name) ?? []));
    this.enter('idle');
    this.mixer.update(Math.random() * (repertoire.idle?.animation.duration ?? 0));
  }

  /** Starts an attack, a hit or a defeat, unless something graver is under way. */
  act(state: State): void {
    if (this.repertoire[state] && RANK[state] > RANK[this.state]) this.enter(state);
  }

  /** `way` is the heading to travel on, if any. Travelling also gets a defeated actor up. */
  update(seconds: number, way: number | undefined, hurry: boolean): void {
    const finished = !this.action?.isRunning();
    const free = !RANK[this.state] || (finished && (this.state !== 'defeat' || way !== undefined));
    const wanted = way === undefined ? 'idle' : hurry && this.repertoire.run ? 'run' : 'move';
    if (free && wanted !== this.state) this.enter(wanted);
    if (free && way !== undefined) this.travel(seconds, way);
    for (const [bone, turn] of this.unplanted) bone.quaternion.copy(turn);
    this.mixer.update(seconds);
    this.stand();
  }

  private enter(state: State): void {
    const clip = this.repertoire[state];
    const action = clip && this.mixer.clipAction(clip.animation);
    this.state = state;
    if (action === this.action) return;
    action
      ?.reset()
      .setLoop(RANK[state] ? THREE.LoopOnce : THREE.LoopRepeat, Infinity)
      .play();
    if (action) action.clampWhenFinished = true;
    if (this.action) action?.fadeIn(FADE_SECONDS);
    this.action?.fadeOut(FADE_SECONDS);
    this.action = action;
  }

  private travel(seconds: number, way: number): void {
    const off = THREE.MathUtils.euclideanModulo(way - this.heading + Math.PI, 2 * Math.PI) - Math.PI;
    this.heading += THREE.MathUtils.clamp(off, -TURN_RATE * seconds, TURN_RATE * seconds);
    const speed = this.repertoire[this.state]?.speed || 0.7 * this.figure.size;
    this.root.position.x += Math.sin(this.heading) * speed * seconds;
    this.root.position.z += Math.cos(this.heading) * speed * seconds;
  }

  /** Two legs stay upright and fit their feet to the slope. Any other body, or one that lies down, tilts with it. */
  private stand(): void {
    const { position, quaternion } = this.root;
    const upright = this.legs.length === 2 && this.state !== 'defeat';
    const normal = this.ground.normalAt(position);
    const lean = new THREE.Quaternion().setFromUnitVectors(UP, upright ? UP : normal);
    quaternion.slerp(lean.multiply(new THREE.Quaternion().setFromAxisAngle(UP, this.heading)), 0.5);
    position.y = this.ground.heightAt(position.x, position.z);
    this.unplanted = [];
    if (upright && normal.y < 0.9999 && !this.repertoire[this.state]?.airborne) this.plantFeet();
  }

  private plantFeet(): void {
    const { position } = this.root;
    const goals = this.legs.map((leg) => placeOf(leg[leg.length - 1]));
    const rises = goals.map(({ x, z }) => this.ground.heightAt(x, z) - position.y);
    this.unplanted = this.legs.flat().map((bone) => [bone, bone.quaternion.clone()]);
    position.y += Math.min(0, ...rises);
    const ahead = new THREE.Vector3(Math.sin(this.heading), 0, Math.cos(this.heading));
    this.legs.forEach((leg, index) => reach(leg, goals[index].addScaledVector(UP, rises[index]), ahead, true));
  }

  dispose(): void {
    this.root.removeFromParent().traverse((node) => node instanceof THREE.SkinnedMesh && node.skeleton.dispose());
  }
}
