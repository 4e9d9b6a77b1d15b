// The models that are open, each with its history. All of it is saved on the server, so it survives a reload.
import { type Finding, type Options, getState, putState } from './server';

export type Triple = [number, number, number];

/** The turn of each joint that is not at rest, as a quaternion, by the joint's name. */
export type Pose = Record<string, [number, number, number, number]>;

/** One step of a model's history. A version never changes: an edit adds another. */
export interface Version {
  label: string;
  /** A GLB. */
  file: string;
  findings: Finding[];
  /** How the studio rigged it, which a refit repeats. */
  rig?: { options: Options; plan: string; confidence: number };
  /** Where joints were dragged to, by role. */
  pins: Record<string, Triple>;
  /** A paint file for each stroke, oldest first. The first `baked` of them are in `file` already. */
  strokes: string[];
  baked: number;
  pose: Pose;
}

interface Saved {
  version: number;
  selected: number;
  projects: { name: string; versions: Version[]; at: number }[];
}

const FORMAT = 1;
const MOST_VERSIONS = 200;

export class Project {
  /** A job is making the next version. */
  busy = false;

  constructor(
    readonly name: string,
    public versions: Version[],
    public at = 0,
  ) {}

  static of(name: string, file: string, findings: Finding[]): Project {
    return new Project(name, [{ label: 'Open', file, findings, pins: {}, strokes: [], baked: 0, pose: {} }]);
  }

  get now(): Version {
    return this.versions[this.at];
  }

  add(label: string, changes: Partial<Version>): void {
    const next = { ...this.now, findings: [], ...changes, label };
    this.versions = [...this.versions.slice(0, this.at + 1), next].slice(-MOST_VERSIONS);
    this.at = this.versions.length - 1;
  }

  canStep(by: number): boolean {
    return !this.busy && this.at + by in this.versions;
  }
}

export class Library {
  projects: Project[] = [];
  selected?: Project;
  private saving: Promise<unknown> = Promise.resolve();

  async restore(): Promise<void> {
    const text = await getState();
    if (!text) return;
    const saved = JSON.parse(text) as Saved;
    if (saved.version !== FORMAT) throw new Error('A newer Sinew saved this folder. Use that, or another --folder.');
    this.projects = saved.projects.map(({ name, versions, at }) => new Project(name, versions, at));
    this.selected = this.projects[saved.selected];
  }

  /** Saves go one after another, so the last one stands. */
  save(): Promise<unknown> {
    const saved: Saved = {
      version: FORMAT,
      selected: this.projects.findIndex((project) => project === this.selected),
      projects: this.projects.map(({ name, versions, at }) => ({ name, versions, at })),
    };
    const put = () => putState(JSON.stringify(saved));
    return (this.saving = this.saving.then(put, put));
  }

  close(project: Project): void {
    this.projects = this.projects.filter((other) => other !== project);
    if (this.selected === project) this.selected = this.projects.at(-1);
  }
}
