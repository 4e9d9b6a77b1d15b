// A GLB as the page shows it: its meshes, joints, parts and clips, with what Sinew keeps under `extras.sinew`.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import type { Pose, Triple } from '../project';

export interface Joint {
  bone: THREE.Object3D;
  name: string;
  role: string;
  parent?: Joint;
  twin?: Joint;
  /** In world space, at rest. */
  home: THREE.Vector3;
}

export interface Part {
  node: THREE.Object3D;
  name: string;
  type: 'hinge' | 'spin' | 'slide' | 'fixed';
  axis?: Triple;
  range?: [number, number];
}

export interface Clip {
  name: string;
  animation: THREE.AnimationClip;
  events: { name: string; time: number; duration?: number; joint?: string }[];
  loop?: boolean;
  state?: string;
  speed?: number;
  heading?: number;
  airborne?: boolean;
  root_motion?: string;
}

interface NodeData {
  name?: string;
  sinew?: { role?: string; part?: Omit<Part, 'node' | 'name'> };
}

interface Gltf {
  animations?: { extras?: { sinew?: Partial<Clip> } }[];
}

const CLAY = new THREE.MeshStandardMaterial({ color: 0xb9b2aa, roughness: 0.75, side: THREE.DoubleSide });

/** The page carries no KTX2 decoder, so such a texture is left off. */
const NO_KTX2 = { load: (_url: string, _done: unknown, _progress: unknown, fail: () => void) => fail() };

const dataOf = (node: THREE.Object3D) => node.userData as NodeData;
export const placeOf = (node: THREE.Object3D) => node.getWorldPosition(new THREE.Vector3());
export const sideOf = (joint: Joint) => /\.(left|right)/.exec(joint.role)?.[1];
export const shortName = (joint: Joint) => joint.name.replace(/^.*:/, '');

export class Figure {
  readonly meshes: THREE.Mesh[] = [];
  readonly joints: Joint[] = [];
  readonly parts: Part[] = [];
  /** At rest. */
  readonly bounds = new THREE.Box3();
  readonly size: number;
  /** Between the two sides. Its normal points to the creature's left. */
  readonly middle: THREE.Plane;
  private readonly rest = new Map<THREE.Object3D, [THREE.Vector3, THREE.Quaternion, THREE.Vector3]>();

  static async load(file: string, content: Blob): Promise<Figure> {
    const loader = new GLTFLoader().setKTX2Loader(NO_KTX2 as unknown as KTX2Loader);
    const gltf = await loader.parseAsync(await content.arrayBuffer(), '');
    const described = (gltf.parser.json as Gltf).animations ?? [];
    const clips = gltf.animations.map((animation, index) => ({
      events: [],
      ...described[index].extras?.sinew,
      name: animation.name,
      animation,
    }));
    return new Figure(file, gltf.scene ?? new THREE.Group(), clips);
  }

  private constructor(
    readonly file: string,
    readonly root: THREE.Object3D,
    readonly clips: Clip[],
  ) {
    root.updateMatrixWorld(true);
    root.traverse((node) => this.take(node));
    for (const joint of this.joints.filter(sideOf)) {
      const role = joint.role.replace(/left|right/, (side) => (side === 'left' ? 'right' : 'left'));
      joint.twin = this.joints.find((other) => other.role === role);
    }
    this.bounds.setFromObject(root, true);
    if (this.bounds.isEmpty()) this.bounds.setFromPoints([new THREE.Vector3(), ...this.joints.map(({ home }) => home)]);
    this.size = Math.max(...this.bounds.getSize(new THREE.Vector3()).toArray()) || 1;
    this.middle = this.findMiddle();
  }

  private take(node: THREE.Object3D): void {
    const { name = node.name, sinew } = dataOf(node);
    this.rest.set(node, [node.position.clone(), node.quaternion.clone(), node.scale.clone()]);
    if (sinew?.part) this.parts.push({ node, name, ...sinew.part });
    if (node instanceof THREE.Light) node.visible = false;
    if (node instanceof THREE.Bone) {
      const parent = this.joints.findLast(({ bone }) => bone === node.parent);
      this.joints.push({ bone: node, name, role: sinew?.role ?? '', parent, home: placeOf(node) });
    }
    if (!(node instanceof THREE.Mesh)) return;
    const mesh = node as THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;
    const { name: material, map, metalness, roughness, vertexColors, flatShading } = mesh.material;
    // glTF's default material is bare metal, which shows a shape poorly.
    if (!material && !map && metalness === 1 && roughness === 1) {
      mesh.material = Object.assign(CLAY.clone(), { vertexColors, flatShading });
      if (vertexColors) mesh.material.color.set('white');
    }
    Object.assign(mesh, { castShadow: true, frustumCulled: false });
    this.meshes.push(mesh);
  }

  private findMiddle(): THREE.Plane {
    const [left, centre] = [new THREE.Vector3(), new THREE.Vector3()];
    const pairs = this.joints.filter((joint) => sideOf(joint) === 'left' && /^\w+\[\d+\]\.left\[0\]$/.test(joint.role));
    for (const { home, twin } of pairs) {
      left.add(home).sub(twin?.home ?? home);
      centre.add(home).add(twin?.home ?? home);
    }
    if (left.lengthSq() > 0) centre.divideScalar(2 * pairs.length);
    else this.bounds.getCenter(centre);
    return new THREE.Plane().setFromNormalAndCoplanarPoint(left.lengthSq() ? left.normalize() : left.setX(1), centre);
  }

  /** The way that it faces, on level ground. */
  get forward(): THREE.Vector3 {
    const forward = this.middle.normal.clone().cross(THREE.Object3D.DEFAULT_UP);
    return forward.lengthSq() > 0.1 ? forward.normalize() : forward.set(0, 0, 1);
  }

  reflect(point: THREE.Vector3): THREE.Vector3 {
    return point.clone().addScaledVector(this.middle.normal, -2 * this.middle.distanceToPoint(point));
  }

  /** Whether the other has the same mesh in the same place, as far as counts and bounds tell. */
  sameShape(other: Figure): boolean {
    const count = ({ meshes }: Figure) =>
      meshes.reduce((sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count, 0);
    const shift = this.bounds.min.distanceTo(other.bounds.min) + this.bounds.max.distanceTo(other.bounds.max);
    return count(this) === count(other) && shift < 1e-5 * this.size;
  }

  setPose(pose: Pose): void {
    for (const [node, [position, quaternion, scale]] of this.rest) {
      node.position.copy(position);
      node.quaternion.copy(quaternion);
      node.scale.copy(scale);
    }
    for (const { bone, name } of this.joints) if (Object.hasOwn(pose, name)) bone.quaternion.fromArray(pose[name]);
    this.root.updateMatrixWorld(true);
  }

  getPose(): Pose {
    const turned = this.joints.filter(({ bone }) => !bone.quaternion.equals(this.rest.get(bone)![1]));
    return Object.fromEntries(turned.map(({ name, bone }) => [name, bone.quaternion.toArray()]));
  }

  /** Gives what `measure` finds with every node at rest, and leaves the nodes as they were. */
  atRest<T>(measure: () => T): T {
    const held = [...this.rest.keys()].map((node) => ({ node, was: new THREE.Object3D().copy(node, false) }));
    this.setPose({});
    const found = measure();
    for (const { node, was } of held) {
      node.position.copy(was.position);
      node.quaternion.copy(was.quaternion);
      node.scale.copy(was.scale);
    }
    this.root.updateMatrixWorld(true);
    return found;
  }

  get materials(): THREE.MeshStandardMaterial[] {
    return this.meshes.flatMap(({ material }) => material as THREE.MeshStandardMaterial);
  }

  dispose(): void {
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      if (mesh instanceof THREE.SkinnedMesh) mesh.skeleton.dispose();
    }
    for (const material of this.materials) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  }
}
