// Rings that turn an object, or arrows that move it.
import type * as THREE from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import type { Viewport } from './viewport';

export class Gizmo {
  private readonly controls: TransformControls;

  /** `done` is called when a drag ends. */
  constructor(viewport: Viewport, mode: 'rotate' | 'translate', done: () => void) {
    const controls = (this.controls = new TransformControls(viewport.camera, viewport.canvas));
    Object.assign(controls, { mode, space: mode === 'rotate' ? 'local' : 'world', size: 0.65 });
    controls.addEventListener('change', () => viewport.redraw());
    controls.addEventListener('dragging-changed', ({ value }) => (viewport.orbit.enabled = !value));
    controls.addEventListener('mouseUp', done);
    viewport.scene.add(controls);
  }

  /** Whether the pointer is on one of its handles. */
  get hot(): boolean {
    return this.controls.axis !== null;
  }

  hold(object?: THREE.Object3D): void {
    if (object) this.controls.attach(object);
    else this.controls.detach();
  }

  dispose(): void {
    this.controls.detach().removeFromParent().dispose();
  }
}
