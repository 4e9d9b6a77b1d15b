// Work in progress, each piece with a bar and a way to cancel it, and the errors that end it.
import { type Request, type Result, cancelJob, getJob, submitJob } from '../server';
import { button, iconButton } from './controls';
import { box, inWords, make } from './dom';

const POLL_MS = 80;

export class Task {
  private readonly aborter = new AbortController();
  readonly signal = this.aborter.signal;
  private readonly bar = make('progress', {});
  private readonly step = box('note');
  readonly element: HTMLElement;

  constructor(title: string) {
    const cancel = button('Cancel', () => this.aborter.abort());
    this.element = box('task', box('', make('strong', {}, title), this.step), cancel, this.bar);
  }

  async run(request: Request): Promise<Result> {
    this.signal.throwIfAborted();
    return this.follow(await submitJob(request));
  }

  async follow(id: number): Promise<Result> {
    while (!this.signal.aborted) {
      const { state, step, fraction, message, result } = await getJob(id);
      if (result) return result;
      if (state === 'cancelled') this.aborter.abort();
      if (state === 'failed' || state === 'skipped') throw new Error(message);
      this.step.textContent = state === 'queued' ? 'Waiting for a worker' : inWords(step);
      if (fraction > 0) this.bar.value = fraction;
      else this.bar.removeAttribute('value');
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    await cancelJob(id);
    throw new Error('Cancelled');
  }
}

export class Activity {
  readonly element = make('div', { className: 'activity', ariaLive: 'polite' });

  /** Messages name files by their whole paths, of which only the name means anything to the user. */
  constructor(private readonly folder: string) {}

  /** Gives undefined if the work failed, which is then shown, or was cancelled. */
  async track<T>(title: string, work: (task: Task) => Promise<T>): Promise<T | undefined> {
    const task = new Task(title);
    this.element.append(task.element);
    try {
      return await work(task);
    } catch (error) {
      if (!task.signal.aborted) this.complain(error, `${title} failed`);
      return undefined;
    } finally {
      task.element.remove();
    }
  }

  complain(error: unknown, title = 'That did not work'): void {
    const [start, ...rest] = (error instanceof Error ? error.message : String(error)).split(this.folder);
    const message = start + rest.map((part) => part.replace(/^[/\\][\w-]+[/\\]\w+[/\\]/, '')).join('');
    const text = box('', make('strong', {}, title), box('note', message));
    const alert: HTMLElement = box(
      'task error',
      text,
      iconButton('close', 'Dismiss', () => alert.remove()),
    );
    alert.role = 'alert';
    this.element.append(alert);
  }

  dismissErrors(): void {
    this.element.querySelectorAll('.error').forEach((alert) => alert.remove());
  }
}
