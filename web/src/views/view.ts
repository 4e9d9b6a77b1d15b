import type * as THREE from 'three';
import type { Project } from '../project';
import type { Figure } from '../scene/figure';
import type { Drag } from '../scene/viewport';
import type { Studio } from '../studio';
import type { Child } from '../ui/dom';

/** One tab's panel, and what it does in the viewport. It is made afresh whenever the model changes under it. */
export interface View {
  panel: Child[];
  /** A line at the foot of the viewport. */
  hint?: string;
  showsBones?: boolean;
  showsTimeline?: boolean;
  press?(pointer: THREE.Vector2, event: PointerEvent): Drag | undefined;
  hover?(pointer: THREE.Vector2): void;
  /** Returns whether it wants another frame. */
  frame?(seconds: number): boolean;
  close?(): void;
}

export type OpenView = (studio: Studio, figure: Figure, project: Project) => View;
