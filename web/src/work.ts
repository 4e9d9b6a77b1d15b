// What the studio has done by jobs: opening files, running a stage, and rigging with the user's corrections.
import { Project, type Version } from './project';
import { type Options, type Result, getFile, nameOf, newShelf, putFile, putJson, shelfOf } from './server';
import type { Studio } from './studio';
import type { Task } from './ui/activity';

const MODEL = /\.(glb|gltf|fbx|vrm|obj|ply|stl|3mf)$/i;
const MOTION_ONLY = /\.(bvh|vrma)$/i;
const COMPANION = /\.(bin|mtl|png|jpe?g|webp|tga|bmp|ktx2|json)$/i;

export const stemOf = (name: string) => name.replace(/(?<=.)\.\w+$/, '');

/** A new place for the model's next version, under the same name. */
export const nextFile = (file: string, shelf = newShelf()) => `${shelf}/${nameOf(file)}`;

function addProject(studio: Studio, name: string, file: string, result: Result | undefined): Promise<void> {
  if (!result) return Promise.resolve();
  const project = Project.of(name, file, result.findings);
  studio.library.projects.push(project);
  studio.library.selected = project;
  void studio.open('check');
  return studio.select(project);
}

/** Files that are dropped together share a shelf, so that a model finds its textures. Gives the shelf. */
function upload(studio: Studio, files: File[]): Promise<string | undefined> {
  const shelf = newShelf();
  return studio.activity.track('Reading files', async ({ signal }) => {
    const limit = studio.session.upload_limit;
    const large = files.find(({ size }) => size > limit);
    if (large) throw new Error(`${large.name} is over ${limit / 2 ** 20} MiB; start the studio with --max-upload-mib.`);
    await Promise.all(files.map((file) => putFile(`${shelf}/${file.name}`, file, signal)));
    return shelf;
  });
}

export async function openModels(studio: Studio, files: File[]): Promise<void> {
  const known = files.filter(({ name }) => MODEL.test(name));
  const models = known.length ? known : files.filter(({ name }) => !COMPANION.test(name));
  if (!models.length) return studio.activity.complain('Drop textures together with their model.', 'No model there');
  const shelf = await upload(studio, files);
  if (!shelf) return;
  const open = async ({ name }: File) => {
    const output = `${newShelf()}/${stemOf(name)}.glb`;
    const request = { stage: 'convert', model: `${shelf}/${name}`, output, options: {} };
    const result = await studio.activity.track(`Opening ${name}`, (task) => task.run(request));
    await addProject(studio, stemOf(name), output, result);
  };
  await Promise.all(models.map(open));
}

/** Opens the model on the command line, or selects it if that has been done before. */
export async function openGiven(studio: Studio): Promise<void> {
  const { opening } = studio.session;
  if (!opening || sessionStorage.getItem('opened') === location.pathname) return;
  sessionStorage.setItem('opened', location.pathname);
  const same = studio.library.projects.find(({ versions }) => shelfOf(versions[0].file) === shelfOf(opening.file));
  if (same) return studio.select(same);
  const result = await studio.activity.track(`Opening ${opening.name}`, (task) => task.follow(opening.job));
  await addProject(studio, stemOf(opening.name), opening.file, result);
}

export async function addMotions(studio: Studio, files: File[]): Promise<void> {
  const had = new Set(studio.figure?.clips.map(({ name }) => name));
  const shelf = await upload(studio, files);
  const motion = files.filter(({ name }) => !COMPANION.test(name)).map(({ name }) => `${shelf}/${name}`);
  if (!shelf || !(await applyStage(studio, 'Add motion', 'retarget', { motion }))) return;
  await studio.open('animate');
  studio.player.play(studio.figure?.clips.find(({ name }) => !had.has(name))?.name);
}

/** On the Animate tab, whatever is dropped on a rigged model is motion for it. */
export function takeFiles(studio: Studio, files: File[]): Promise<void> {
  const animating = studio.tab === 'animate' && !!studio.figure?.joints.length;
  if (!animating && !files.some(({ name }) => MOTION_ONLY.test(name))) return openModels(studio, files);
  if (studio.figure) return addMotions(studio, files);
  return Promise.resolve(studio.activity.complain('Open a model first, then drop the motion on it.', 'No model yet'));
}

/** The version's file, with any strokes in it that so far only the page has. */
export async function settledFile(studio: Studio, task: Task, { file, strokes, baked }: Version): Promise<string> {
  if (baked === strokes.length) return file;
  const [output, paint] = [nextFile(file), await studio.paintFile(strokes.slice(baked))];
  await task.run({ stage: 'skin', model: file, output, options: { paint } });
  return output;
}

/** Makes the next version with a stage whose product is a model. */
export function applyStage(studio: Studio, label: string, stage: string, options: Options): Promise<boolean> {
  return studio.edit(label, async (task, now) => {
    const file = nextFile(now.file);
    const { findings } = await task.run({ stage, model: await settledFile(studio, task, now), output: file, options });
    return { file, findings };
  });
}

/** Fits a skeleton through the pins, and lays all that was painted over its weights. */
export function rigModel(studio: Studio, label: string, options: Options, pins: Version['pins']): Promise<boolean> {
  return studio.edit(label, async (task, now) => {
    const joints = Object.entries(pins).map(([role, position]) => ({ role, position }));
    const [file, all] = [nextFile(now.file), { ...options }];
    if (joints.length) all.hints = await putJson('hints.json', { version: 1, joints });
    if (now.strokes.length) all.paint = await studio.paintFile(now.strokes);
    const result = await task.run({ stage: 'rig', model: now.file, output: file, options: all });
    const rig = { options, plan: String(result.plan), confidence: Number(result.confidence) };
    return { file, findings: result.findings, rig, pins };
  });
}

/** The files that a job wrote on a shelf. */
export function filesOf({ output, files = [] }: Result, shelf: string): Promise<File[]> {
  const names = new Set([...(output ? [output] : []), ...files].map(nameOf));
  return Promise.all([...names].map(async (name) => new File([await getFile(`${shelf}/${name}`)], name)));
}
