// Plays one of a figure's clips, or holds it in its pose.
import * as THREE from 'three';
import type { Pose } from '../project';
import type { Clip, Figure } from './figure';

/** How long a clip that is no loop holds its last frame before it starts again. */
const HOLD_SECONDS = 0.6;

export class Player {
  clip?: Clip;
  playing = false;
  onChange = () => {};
  onTime = () => {};
  private figure?: Figure;
  private pose: Pose = {};
  private mixer?: THREE.AnimationMixer;
  private clock = 0;

  constructor(private readonly redraw: () => void) {}

  get clips(): Clip[] {
    return this.figure?.clips ?? [];
  }

  get duration(): number {
    return this.clip?.animation.duration ?? 0;
  }

  get time(): number {
    return Math.min(this.clock, this.duration);
  }

  /** A clip of the same name carries on where it was. */
  show(figure: Figure | undefined, pose: Pose): void {
    this.mixer?.stopAllAction();
    this.figure = figure;
    this.pose = pose;
    this.select(this.clip?.name);
  }

  /** With no name, goes back to the pose. */
  play(name?: string): void {
    this.clock = 0;
    this.playing = true;
    this.select(name);
  }

  toggle(): void {
    if (!this.clip) return this.play(this.clips[0]?.name);
    this.playing = !this.playing;
    this.onChange();
    this.redraw();
  }

  seek(time: number): void {
    this.clock = time;
    if (this.playing) this.toggle();
    this.apply();
  }

  advance(seconds: number): void {
    if (!this.playing || !this.clip) return;
    this.clock = (this.clock + seconds) % (this.duration + (this.clip.loop && this.duration ? 0 : HOLD_SECONDS));
    this.apply();
  }

  private select(name?: string): void {
    this.mixer?.stopAllAction();
    this.figure?.setPose(this.pose);
    this.clip = this.clips.find((clip) => clip.name === name);
    this.playing &&= !!this.clip;
    this.mixer = this.figure && new THREE.AnimationMixer(this.figure.root);
    this.apply();
    this.onChange();
  }

  private apply(): void {
    if (this.clip && this.mixer) {
      Object.assign(this.mixer.clipAction(this.clip.animation).play(), { paused: true, time: this.time });
      this.mixer.update(0);
    }
    this.onTime();
    this.redraw();
  }
}
