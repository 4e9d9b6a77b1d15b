// A figure's skinned meshes as one welded surface, whose weights can be read and changed point by point.
import * as THREE from 'three';
import type { Triple } from '../project';
import type { Figure, Joint } from './figure';

/** How much each joint moves one point. */
export type Row = Map<Joint, number>;

/** What `--paint` reads. */
export interface Paint {
  version: 1;
  points: { position: Triple; weights: Record<string, number> }[];
}

export interface Hit {
  posed: THREE.Vector3;
  normal: THREE.Vector3;
  rest: THREE.Vector3;
  /** The nearest corner of the triangle. */
  point: number;
}

interface Piece {
  mesh: THREE.SkinnedMesh;
  joints: (Joint | undefined)[];
}

/** Vertices in one cell of this size, as a share of the model's, are one point. */
const WELD = 1e-5;
const SLOTS = 4;

export class Skin {
  readonly rest: THREE.Vector3[] = [];
  private readonly vertices: { piece: Piece; index: number }[][] = [];
  private readonly corners: number[] = [];
  private readonly cells = new Map<string, number>();
  /** The file's own rows, for each point that has been painted over. */
  private readonly original = new Map<number, Row>();
  private posed?: THREE.Vector3[];
  private rings?: Set<number>[];

  constructor(readonly figure: Figure) {
    const jointOf = new Map(figure.joints.map((joint) => [joint.bone, joint]));
    figure.atRest(() => {
      for (const mesh of figure.meshes)
        if (mesh instanceof THREE.SkinnedMesh)
          this.weld({ mesh: mesh as THREE.SkinnedMesh, joints: mesh.skeleton.bones.map((bone) => jointOf.get(bone)) });
    });
  }

  private weld(piece: Piece): void {
    const { geometry } = piece.mesh;
    const pointOf = Array.from({ length: geometry.attributes.position.count }, (_, index) => {
      const place = placeOfVertex(piece.mesh, index);
      const cell = this.cellOf(place);
      const point = this.cells.get(cell) ?? this.rest.push(place) - 1;
      this.cells.set(cell, point);
      (this.vertices[point] ??= []).push({ piece, index });
      return point;
    });
    const count = geometry.index?.count ?? pointOf.length;
    for (let corner = 0; corner < count; corner++) this.corners.push(pointOf[geometry.index?.getX(corner) ?? corner]);
  }

  private cellOf(place: THREE.Vector3): string {
    return place
      .clone()
      .divideScalar(WELD * this.figure.size)
      .round()
      .toArray()
      .join();
  }

  /** A file that was written again may have a vertex just over the border of its cell. */
  private pointAt(position: Triple): number | undefined {
    for (let near = 0; near < 27; near++) {
      const step = new THREE.Vector3(...[1, 3, 9].map((unit) => ((Math.floor(near / unit) + 1) % 3) - 1));
      const place = new THREE.Vector3(...position).addScaledVector(step, WELD * this.figure.size);
      const point = this.cells.get(this.cellOf(place));
      if (point !== undefined) return point;
    }
    return undefined;
  }

  read(point: number): Row {
    const { piece, index } = this.vertices[point][0];
    const { skinIndex, skinWeight } = piece.mesh.geometry.attributes;
    const row: Row = new Map();
    for (let slot = 0; slot < SLOTS; slot++) {
      const [joint, weight] = [piece.joints[skinIndex.getComponent(index, slot)], skinWeight.getComponent(index, slot)];
      if (joint && weight > 0) row.set(joint, weight);
    }
    return row;
  }

  /** Keeps the heaviest joints, and scales them to sum to 1. */
  write(point: number, row: Row): void {
    if (!this.original.has(point)) this.original.set(point, this.read(point));
    for (const { piece, index } of this.vertices[point]) {
      const usable = [...row].filter(([joint, weight]) => weight > 1e-4 && piece.joints.includes(joint));
      const kept = usable.sort((a, b) => b[1] - a[1]).slice(0, SLOTS);
      const sum = kept.reduce((total, [, weight]) => total + weight, 0);
      if (!sum) continue;
      const { skinIndex, skinWeight } = piece.mesh.geometry.attributes;
      for (let slot = 0; slot < SLOTS; slot++) {
        skinIndex.setComponent(index, slot, slot < kept.length ? piece.joints.indexOf(kept[slot][0]) : 0);
        skinWeight.setComponent(index, slot, slot < kept.length ? kept[slot][1] / sum : 0);
      }
      skinIndex.needsUpdate = skinWeight.needsUpdate = true;
    }
  }

  /** Goes back to the file's weights, and lays these over them. */
  repaint(paints: Paint[]): void {
    for (const [point, row] of this.original) this.write(point, row);
    const called = new Map(this.figure.joints.map((joint) => [keyOf(joint), joint]));
    for (const { position, weights } of paints.flatMap(({ points }) => points)) {
      const [point, known] = [this.pointAt(position), Object.entries(weights).filter(([key]) => called.has(key))];
      if (point !== undefined) this.write(point, new Map(known.map(([key, weight]) => [called.get(key)!, weight])));
    }
    this.forgetPose();
  }

  record(points: Iterable<number>): Paint {
    const entry = (point: number) => ({
      position: this.rest[point].toArray(),
      weights: Object.fromEntries([...this.read(point)].map(([joint, weight]) => [keyOf(joint), +weight.toFixed(5)])),
    });
    return { version: 1, points: [...points].map(entry) };
  }

  neighbours(point: number): Set<number> {
    if (!this.rings) {
      const rings = (this.rings = this.rest.map(() => new Set<number>()));
      this.corners.forEach((from, corner) => {
        const to = this.corners[corner % 3 === 2 ? corner - 2 : corner + 1];
        rings[from].add(to);
        rings[to].add(from);
      });
    }
    return this.rings[point];
  }

  /** To be called when the figure has moved, since rays meet it as it was last seen. */
  forgetPose(): void {
    this.posed = undefined;
  }

  cast(ray: THREE.Ray): Hit | undefined {
    this.posed ??= this.vertices.map(([{ piece, index }]) => placeOfVertex(piece.mesh, index));
    const { posed, corners } = this;
    const [place, nearest] = [new THREE.Vector3(), new THREE.Vector3()];
    let [found, least] = [-1, Infinity];
    for (let at = 0; at < corners.length; at += 3) {
      if (!ray.intersectTriangle(posed[corners[at]], posed[corners[at + 1]], posed[corners[at + 2]], false, place))
        continue;
      const distance = place.distanceToSquared(ray.origin);
      if (distance >= least) continue;
      [found, least] = [at, distance];
      nearest.copy(place);
    }
    if (found < 0) return undefined;
    const points = corners.slice(found, found + 3);
    const triangle = new THREE.Triangle(...points.map((point) => posed[point]));
    const shares = triangle.getBarycoord(nearest, place)?.toArray() ?? [1, 0, 0];
    const rest = new THREE.Vector3();
    points.forEach((point, corner) => rest.addScaledVector(this.rest[point], shares[corner]));
    const point = points[shares.indexOf(Math.max(...shares))];
    return { posed: nearest, normal: triangle.getNormal(new THREE.Vector3()), rest, point };
  }
}

/** A role outlasts a change of names. */
const keyOf = (joint: Joint) => joint.role || joint.name;

const placeOfVertex = (mesh: THREE.SkinnedMesh, index: number) =>
  mesh
    .applyBoneTransform(index, new THREE.Vector3().fromBufferAttribute(mesh.geometry.attributes.position, index))
    .applyMatrix4(mesh.matrixWorld);

/** The strokes as one file, in which each point has the weights that it was given last. */
export function mergePaint(paints: Paint[]): Paint {
  const latest = new Map(paints.flatMap(({ points }) => points).map((point) => [point.position.join(), point]));
  return { version: 1, points: [...latest.values()] };
}
