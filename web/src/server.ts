// What the page asks of `sinew studio`. A file's path is "shelf/name", under the studio's folder.

export interface OptionInfo {
  name: string;
  type: 'flag' | 'integer' | 'choice' | 'text' | 'direction' | 'model' | 'file' | 'output' | 'number' | 'length';
  value: string | null;
  help: string;
  preset: string | null;
  low: number;
  high: number;
  choices: string[];
  repeats: boolean;
}

export interface StageInfo {
  name: string;
  summary: string;
  help: string;
  product: 'model' | 'report' | 'picture';
  options: OptionInfo[];
}

export interface Session {
  /** Where the files are on the disk. */
  folder: string;
  /** In bytes. */
  upload_limit: number;
  stages: StageInfo[];
  /** The model on the command line, and the job that is bringing it in. */
  opening?: { name: string; file: string; job: number };
}

/** Values as on a command line. */
export type Options = Record<string, string | string[]>;

export interface Request {
  stage: string;
  model: string;
  output?: string;
  options: Options;
}

export interface Finding {
  code: string;
  severity: 'info' | 'warning' | 'error';
  message: string;
  fix?: string | null;
}

/** What `--json` prints. */
export interface Result {
  output?: string | null;
  files?: string[];
  findings: Finding[];
  [field: string]: unknown;
}

export interface JobState {
  state: 'queued' | 'running' | 'done' | 'failed' | 'skipped' | 'cancelled';
  step: string;
  fraction: number;
  /** Why it was not done. */
  message: string;
  result?: Result;
}

async function ask(method: string, address: string, body?: BodyInit, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(address, { method, body, signal }).catch((error: unknown) => {
    throw signal?.aborted ? error : new Error('The studio has stopped. Start it again with "sinew studio".');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const addressOf = (path: string) => `files/${path.split('/').map(encodeURIComponent).join('/')}`;

/** A name for a shelf that nothing is on yet. */
export const newShelf = () => crypto.randomUUID().replaceAll('-', '').slice(0, 12);
export const shelfOf = (path: string) => path.split('/')[0];
export const nameOf = (path: string) => path.replace(/^.*[/\\]/, '');

export const getSession = async () => (await (await ask('GET', 'session')).json()) as Session;
export const getFile = async (path: string) => (await ask('GET', addressOf(path))).blob();
export const getJson = async <T>(path: string) => JSON.parse(await (await getFile(path)).text()) as T;

export async function putFile(path: string, content: Blob | string, signal?: AbortSignal): Promise<string> {
  await ask('PUT', addressOf(path), content, signal);
  return path;
}

export const putJson = (name: string, value: object) => putFile(`${newShelf()}/${name}`, JSON.stringify(value));

/** The text that `putState` was last given, or "". */
export const getState = async () => (await ask('GET', 'state')).text();
export const putState = (text: string) => ask('PUT', 'state', text);

export const submitJob = async (request: Request) =>
  (await (await ask('POST', 'jobs', JSON.stringify(request))).json()) as number;
export const getJob = async (id: number) => (await (await ask('GET', `jobs/${id}`)).json()) as JobState;
export const cancelJob = (id: number) => ask('DELETE', `jobs/${id}`);
