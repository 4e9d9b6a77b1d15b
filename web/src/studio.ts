// Keeps the viewport and the open view in step with the selected model's current version.
import { Library, type Project, type Version } from './project';
import { Bones } from './scene/bones';
import { Figure } from './scene/figure';
import { Player } from './scene/player';
import { type Paint, Skin, mergePaint } from './scene/skin';
import { Viewport } from './scene/viewport';
import { type Session, type StageInfo, getFile, getJson, newShelf, putFile, putJson } from './server';
import { Activity, type Task } from './ui/activity';
import { box } from './ui/dom';
import type { OpenView, View } from './views/view';

export class Studio {
  readonly library = new Library();
  readonly viewport = new Viewport(box('canvas'));
  readonly player = new Player(() => this.viewport.redraw());
  readonly activity: Activity;
  readonly overlays = { bones: false, wireframe: false };
  figure?: Figure;
  bones?: Bones;
  view?: View;
  /** Called when anything that surrounds the viewport may have changed. */
  onChange = () => {};
  /** Settles when the server has every edit so far. */
  saved: Promise<unknown> = Promise.resolve();
  private skinOfFigure?: Skin;
  private shown?: Project;
  /** The result of the last job, read already. */
  private upcoming?: Figure;
  private readonly paints = new Map<string, Promise<Paint>>();
  private refreshing = Promise.resolve();

  constructor(
    readonly session: Session,
    readonly tabs: Record<string, OpenView>,
    public tab: string,
  ) {
    this.activity = new Activity(session.folder);
    this.viewport.onPress = (pointer, event) => (this.shown?.busy ? undefined : this.view?.press?.(pointer, event));
    this.viewport.onHover = (pointer) => this.view?.hover?.(pointer);
    this.viewport.onFrame = (seconds) => {
      this.player.advance(seconds);
      const moving = this.view?.frame?.(seconds) ?? false;
      if (this.bones) this.bones.root.visible = !!this.figure?.root.visible && this.showsBones;
      if (this.bones?.root.visible) this.bones.update();
      for (const material of this.figure?.materials ?? []) material.wireframe = this.overlays.wireframe;
      return moving || this.player.playing;
    };
  }

  get showsBones(): boolean {
    return this.overlays.bones || !!this.view?.showsBones;
  }

  stage(name: string): StageInfo | undefined {
    return this.session.stages.find((stage) => stage.name === name);
  }

  skin(figure: Figure): Skin {
    return (this.skinOfFigure ??= new Skin(figure));
  }

  open(tab: string): Promise<void> {
    this.tab = tab;
    history.replaceState(null, '', `#${tab}`);
    this.activity.dismissErrors();
    return this.refresh();
  }

  select(project: Project | undefined): Promise<void> {
    this.library.selected = project;
    this.save();
    return this.refresh();
  }

  /** Undoes with -1, and redoes with 1. */
  step(by: number): void {
    const project = this.library.selected;
    if (!project?.canStep(by)) return;
    project.at += by;
    void this.select(project);
  }

  /** Adds a version for an edit that the viewport shows already. */
  record(project: Project, label: string, changes: Partial<Version>): void {
    project.add(label, changes);
    this.save();
    this.onChange();
  }

  recordStroke(project: Project, paint: Paint): void {
    const path = `${newShelf()}/stroke.json`;
    const stored = putFile(path, JSON.stringify(paint)).then(() => paint);
    this.paints.set(path, stored);
    this.record(project, 'Paint', { strokes: [...project.now.strokes, path] });
  }

  /** The path of one paint file that holds these strokes. */
  async paintFile(strokes: string[]): Promise<string> {
    return putJson('paint.json', mergePaint(await this.readStrokes(strokes)));
  }

  /** Adds the version that some jobs make of the model that is shown. Gives whether they did. */
  async edit(label: string, work: (task: Task, now: Version) => Promise<Partial<Version> & { file: string }>) {
    const { shown: project, figure: before } = this;
    if (!project || !before || project.busy) return false;
    project.busy = true;
    this.activity.dismissErrors();
    this.onChange();
    const changes = await this.activity.track(label, async (task) => {
      const made = await work(task, project.now);
      this.upcoming = await Figure.load(made.file, await getFile(made.file));
      // Pins and paint are kept by place. On a mesh that has moved they mean nothing, but the file has their effect.
      const stale = this.upcoming.sameShape(before)
        ? {}
        : { rig: undefined, pins: {}, strokes: [], baked: 0, pose: {} };
      return { baked: project.now.strokes.length, ...made, ...stale };
    });
    project.busy = false;
    if (changes) project.add(label, changes);
    await this.select(this.library.selected);
    return !!changes;
  }

  refresh(): Promise<void> {
    const show = () => this.show().catch((error) => this.activity.complain(error, 'The model cannot be shown'));
    return (this.refreshing = this.refreshing.then(show).then(() => this.onChange()));
  }

  private save(): void {
    const stored = Promise.all(this.paints.values());
    this.saved = stored
      .then(() => this.library.save())
      .catch((error) => this.activity.complain(error, 'Your edits were not saved'));
  }

  private readStrokes(strokes: string[]): Promise<Paint[]> {
    for (const path of strokes) if (!this.paints.has(path)) this.paints.set(path, getJson<Paint>(path));
    return Promise.all(strokes.map((path) => this.paints.get(path)!));
  }

  private async show(): Promise<void> {
    const project = this.library.selected;
    const version = project?.now;
    const ready = [this.figure, this.upcoming].find((figure) => figure?.file === version?.file);
    const figure = version && (ready ?? (await Figure.load(version.file, await getFile(version.file))));
    const paints = await this.readStrokes(version?.strokes.slice(version.baked) ?? []);
    this.view?.close?.();
    this.view = undefined;
    if (figure !== this.figure) this.replaceFigure(figure, project !== this.shown);
    this.shown = project;
    this.player.show(figure, version?.pose ?? {});
    if (!figure || !project) return;
    if (paints.length || this.skinOfFigure) this.skin(figure).repaint(paints);
    Object.assign(this.bones!, { marked: new Set(), chosen: undefined, hovered: undefined }).moved.clear();
    this.view = this.tabs[this.tab](this, figure, project);
    if (!this.view.showsTimeline && this.player.clip) this.player.play();
  }

  private replaceFigure(figure: Figure | undefined, otherModel: boolean): void {
    const { viewport, figure: before } = this;
    for (const old of [before, this.bones]) {
      old?.root.removeFromParent();
      old?.dispose();
    }
    this.figure = figure;
    this.bones = figure && new Bones(figure);
    this.skinOfFigure = this.upcoming = undefined;
    viewport.floor.visible = !!figure;
    if (!figure || !this.bones) return;
    viewport.scene.add(figure.root, this.bones.root);
    viewport.stand(figure);
    const shift = before ? before.bounds.max.distanceTo(figure.bounds.max) : Infinity;
    if (otherModel || shift > 0.2 * figure.size) viewport.frame(figure);
  }
}
