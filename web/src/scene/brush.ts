// One stroke of the weight brush. It works on the rest shape, so limbs that touch in a pose are painted apart.
import type * as THREE from 'three';
import type { Joint } from './figure';
import type { Row, Skin } from './skin';

export const BRUSH_MODES = ['add', 'subtract', 'smooth', 'mirror'] as const;

export interface Brush {
  mode: (typeof BRUSH_MODES)[number];
  /** As a share of the model's size. */
  radius: number;
  strength: number;
  bothSides: boolean;
}

/** Smoothing makes one pass for so many points under the brush, so that it reaches as far on a dense mesh. */
const POINTS_A_PASS = 60;
const MOST_PASSES = 8;

function mix(...shares: [Row, number][]): Row {
  const sum: Row = new Map();
  for (const [row, share] of shares)
    for (const [joint, weight] of row) sum.set(joint, (sum.get(joint) ?? 0) + share * weight);
  return sum;
}

export class Stroke {
  readonly touched = new Set<number>();
  private readonly radius: number;

  constructor(
    private readonly skin: Skin,
    private readonly brush: Brush,
    private readonly joint: Joint,
  ) {
    this.radius = brush.radius * skin.figure.size;
  }

  dab(centre: THREE.Vector3): void {
    this.dabSide(centre, this.joint);
    if (this.brush.bothSides && this.brush.mode !== 'mirror')
      this.dabSide(this.skin.figure.reflect(centre), this.joint.twin ?? this.joint);
  }

  private within(centre: THREE.Vector3, radius: number): number[] {
    const points: number[] = [];
    this.skin.rest.forEach((place, point) => place.distanceToSquared(centre) < radius ** 2 && points.push(point));
    return points;
  }

  private dabSide(centre: THREE.Vector3, joint: Joint): void {
    const { skin, brush } = this;
    const points = this.within(centre, this.radius);
    const goalOf = this.goal(centre, joint);
    const passes = brush.mode === 'smooth' ? Math.min(Math.ceil(points.length / POINTS_A_PASS), MOST_PASSES) : 1;
    for (let pass = 0; pass < passes; pass++) {
      const goals = points.map(goalOf);
      points.forEach((point, index) => {
        const goal = goals[index];
        if (!goal) return;
        const share = brush.strength * (1 - skin.rest[point].distanceToSquared(centre) / this.radius ** 2) ** 2;
        skin.write(point, mix([skin.read(point), 1 - share], [goal, share]));
        this.touched.add(point);
      });
    }
  }

  /** The row that a point under the brush moves towards, if any. */
  private goal(centre: THREE.Vector3, joint: Joint): (point: number) => Row | undefined {
    switch (this.brush.mode) {
      case 'add':
        return () => new Map([[joint, 1]]);
      case 'subtract':
        return (point) => this.without(point, joint);
      case 'smooth':
        return (point) => this.around(point);
      case 'mirror': {
        const opposite = this.within(this.skin.figure.reflect(centre), 1.2 * this.radius);
        return (point) => this.mirrored(point, opposite);
      }
    }
  }

  /** What the joint gives up goes to the point's other joints, or to its parent if it has the point to itself. */
  private without(point: number, joint: Joint): Row | undefined {
    const row = this.skin.read(point);
    if (!row.delete(joint)) return undefined;
    const rest = [...row.values()].reduce((sum, weight) => sum + weight, 0);
    return rest > 0 ? mix([row, 1 / rest]) : joint.parent && new Map([[joint.parent, 1]]);
  }

  private around(point: number): Row {
    const ring = [...this.skin.neighbours(point), point];
    return mix(...ring.map((other): [Row, number] => [this.skin.read(other), 1 / ring.length]));
  }

  private mirrored(point: number, opposite: number[]): Row | undefined {
    if (!opposite.length) return undefined;
    const { rest, figure } = this.skin;
    const image = figure.reflect(rest[point]);
    const nearest = opposite.reduce((a, b) =>
      rest[b].distanceToSquared(image) < rest[a].distanceToSquared(image) ? b : a,
    );
    return new Map([...this.skin.read(nearest)].map(([joint, weight]) => [joint.twin ?? joint, weight]));
  }
}
