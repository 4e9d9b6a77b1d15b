// All that surrounds the viewport: the tabs, the list of models, the panel, and dropping files.
import type { Project } from '../project';
import type { Studio } from '../studio';
import type { View } from '../views/view';
import { openModels, takeFiles } from '../work';
import { button, iconButton, note, pressed, primary } from './controls';
import { type Child, type Icon, box, chooseFiles, download, fill, icon, inWords, make } from './dom';
import { Timeline } from './timeline';

/** The files in a drop, with those in any folders. */
async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const read = async (entry: FileSystemEntry): Promise<File[]> => {
    if (entry.isFile) return [await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle))];
    const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as File[]];
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
      if (!batch.length) return found;
      found.push(...(await Promise.all(batch.filter(({ name }) => !name.startsWith('.')).map(read))).flat());
    }
  };
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(read))).flat() : [...files];
}

export class Shell {
  private readonly tabs = make('nav', {});
  private readonly history = box('history');
  private readonly models = box('models');
  private readonly tools = box('tools');
  private readonly hint = box('hint');
  private readonly panel = make('fieldset', { className: 'stack' });
  private readonly timeline: Timeline;
  private view?: View;

  constructor(private readonly studio: Studio) {
    this.timeline = new Timeline(studio.player);
    const brand = box('brand', box('logo'), 'Sinew', make('span', {}, 'Studio'));
    const over = [this.models, this.tools, this.hint, this.welcome(), studio.activity.element];
    fill(
      document.body,
      make('header', {}, brand, this.tabs, this.history),
      make('main', {}, box('viewport', studio.viewport.element, over), this.timeline.element),
      make('aside', {}, this.panel),
    );
    studio.onChange = () => this.update();
    this.acceptDrops();
    addEventListener('keydown', (event) => this.keyDown(event));
  }

  private readonly choose = () => chooseFiles((files) => void openModels(this.studio, files));

  private welcome(): HTMLElement {
    return box(
      'welcome',
      icon('drop'),
      make('h1', {}, 'Drop a model here'),
      note('GLB, glTF, FBX, VRM, OBJ, PLY, STL or 3MF. Drop several at once, or a folder with its textures.'),
      primary('Choose files', this.choose),
      note('Nothing leaves this computer.'),
    );
  }

  private update(): void {
    const { studio } = this;
    const { projects, selected } = studio.library;
    const tab = (name: string) =>
      pressed(
        button(inWords(name), () => void studio.open(name)),
        name === studio.tab,
      );
    document.body.classList.toggle('empty', !selected);
    document.title = selected ? `${selected.name} · Sinew Studio` : 'Sinew Studio';
    fill(this.tabs, Object.keys(studio.tabs).map(tab));
    fill(this.history, this.stepButton(-1, selected), this.stepButton(1, selected));
    fill(
      this.models,
      projects.map((project) => this.modelRow(project)),
      iconButton('plus', 'Add models', this.choose),
    );
    fill(this.tools, this.viewTools());
    fill(this.hint, studio.view?.hint);
    if (studio.view !== this.view) fill(this.panel, (this.view = studio.view)?.panel);
    this.panel.disabled = !!selected?.busy;
    this.timeline.element.hidden = !studio.view?.showsTimeline || !studio.player.clips.length;
    studio.viewport.redraw();
  }

  private stepButton(by: -1 | 1, project?: Project): HTMLElement {
    const [name, version] =
      by < 0 ? (['undo', project?.now] as const) : (['redo', project?.versions[project.at + 1]] as const);
    const control = iconButton(name, inWords(name), () => this.studio.step(by));
    control.disabled = !project?.canStep(by);
    if (!control.disabled) control.title += `: ${version?.label}`;
    return control;
  }

  private modelRow(project: Project): HTMLElement {
    const { library } = this.studio;
    const close = () => {
      if (project.versions.length > 1 && !confirm(`Close ${project.name}, and give up its edits?`)) return;
      library.close(project);
      void this.studio.select(library.selected);
    };
    const select = pressed(
      button(project.name, () => void this.studio.select(project)),
      project === library.selected,
    );
    return box('model', select, iconButton('close', `Close ${project.name}`, close));
  }

  private viewTools(): Child {
    const { viewport, overlays, figure, library } = this.studio;
    const flip = <T>(picture: Icon, title: string, owner: T, key: keyof T) => {
      const change = () => {
        Object.assign(owner as object, { [key]: !owner[key] });
        this.update();
      };
      return pressed(iconButton(picture, title, change), !!owner[key]);
    };
    const still = () => void viewport.still().then((png) => png && download(`${library.selected?.name}.png`, png));
    return [
      iconButton('frame', 'Fit in view', () => figure?.root.visible && viewport.frame(figure)),
      flip('turn', 'Turntable', viewport.orbit, 'autoRotate'),
      flip('bones', 'Skeleton', overlays, 'bones'),
      flip('wire', 'Wireframe', overlays, 'wireframe'),
      iconButton('camera', 'Save a still', still),
    ];
  }

  private acceptDrops(): void {
    const { classList } = document.body;
    addEventListener('dragover', (event) => {
      event.preventDefault();
      classList.add('dropping');
    });
    addEventListener('dragleave', () => classList.remove('dropping'));
    addEventListener('drop', (event) => {
      event.preventDefault();
      classList.remove('dropping');
      if (event.dataTransfer?.files.length)
        void droppedFiles(event.dataTransfer).then((files) => takeFiles(this.studio, files));
    });
  }

  private keyDown(event: KeyboardEvent): void {
    const typing = event.target instanceof HTMLInputElement && ['text', 'number'].includes(event.target.type);
    const key = event.key.toLowerCase();
    if (typing || !(event.ctrlKey || event.metaKey) || !['y', 'z'].includes(key)) return;
    event.preventDefault();
    this.studio.step(key === 'y' || event.shiftKey ? 1 : -1);
  }
}
