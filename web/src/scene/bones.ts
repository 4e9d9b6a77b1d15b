// The skeleton, drawn over the model.
import * as THREE from 'three';
import { type Figure, type Joint, placeOf, sideOf } from './figure';
import type { Viewport } from './viewport';

const COLOURS = { left: 0x55b4ff, right: 0xff8a4c, middle: 0xf4e9c9, marked: 0x6ff0a8, chosen: 0xffffff };
const PICK_PIXELS = 14;

/** Drawn after the model and through it. */
export const ON_TOP = { depthTest: false, depthWrite: false, transparent: true, toneMapped: false };

export class Bones {
  readonly root = new THREE.Group();
  /** Joints that are drawn somewhere else than they are, while they are dragged. */
  readonly moved = new Map<Joint, THREE.Vector3>();
  /** Joints that get a larger, green ball. */
  marked = new Set<Joint>();
  chosen?: Joint;
  hovered?: Joint;
  private readonly shafts: THREE.InstancedMesh;
  private readonly rims: THREE.InstancedMesh;
  private readonly balls: THREE.InstancedMesh;

  constructor(private readonly figure: Figure) {
    const layer = (geometry: THREE.BufferGeometry, color: number, opacity: number) => {
      const material = new THREE.MeshBasicMaterial({ ...ON_TOP, color, opacity });
      const mesh = new THREE.InstancedMesh(geometry, material, figure.joints.length);
      this.root.add(Object.assign(mesh, { frustumCulled: false, renderOrder: 10 + this.root.children.length }));
      return mesh;
    };
    const outline = [
      [0, 0],
      [1, 0.15],
      [0.2, 1],
    ].map(([x, y]) => new THREE.Vector2(x, y));
    this.shafts = layer(new THREE.LatheGeometry(outline, 6), 0xffffff, 0.7);
    this.rims = layer(new THREE.SphereGeometry(1.3, 12, 8), 0x15171b, 0.85);
    this.balls = layer(new THREE.SphereGeometry(1, 12, 8), 0xffffff, 1);
  }

  placeOf(joint: Joint): THREE.Vector3 {
    return this.moved.get(joint) ?? placeOf(joint.bone);
  }

  /** The joint under the pointer. A marked one wins over those that crowd it. */
  pick(viewport: Viewport, pointer: THREE.Vector2): Joint | undefined {
    let [best, least]: [Joint | undefined, number] = [undefined, PICK_PIXELS];
    for (const joint of this.figure.joints) {
      const distance = viewport.onScreen(this.placeOf(joint)).distanceTo(pointer) / (this.marked.has(joint) ? 1.5 : 1);
      if (distance < least) [best, least] = [joint, distance];
    }
    return best;
  }

  update(): void {
    const { size, joints } = this.figure;
    const [matrix, turn, scale] = [new THREE.Matrix4(), new THREE.Quaternion(), new THREE.Vector3()];
    joints.forEach((joint, index) => {
      const [to, from] = [this.placeOf(joint), this.placeOf(joint.parent ?? joint)];
      const length = joint.parent?.role === 'root' ? 0 : to.distanceTo(from);
      const width = Math.min(0.09 * length, 0.009 * size);
      const colour = new THREE.Color(COLOURS[(sideOf(joint) ?? 'middle') as keyof typeof COLOURS]);
      turn.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, to.clone().sub(from).normalize());
      this.shafts.setMatrixAt(index, matrix.compose(from, turn, scale.set(width, length, width)));
      this.shafts.setColorAt(index, colour);

      const lit = joint === this.chosen || joint === this.hovered;
      const usual = joint.role.includes('digit') || joint.role.endsWith('end') ? 0.003 : 0.007;
      const radius = size * (this.marked.has(joint) ? 0.012 : usual) * (lit ? 1.4 : 1);
      matrix.compose(to, turn, scale.setScalar(radius));
      this.rims.setMatrixAt(index, matrix);
      this.balls.setMatrixAt(index, matrix);
      if (lit || this.marked.has(joint)) colour.set(lit ? COLOURS.chosen : COLOURS.marked);
      this.balls.setColorAt(index, colour);
    });
    for (const mesh of [this.shafts, this.rims, this.balls]) {
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  dispose(): void {
    for (const mesh of [this.shafts, this.rims, this.balls]) mesh.dispose().geometry.dispose();
  }
}
