// The bar under the viewport: which clip plays, where it is, and its events.
import type { Player } from '../scene/player';
import { iconButton, menu } from './controls';
import { box, fill, inWords, make } from './dom';

const SCRUB_STEPS = 1000;

export class Timeline {
  readonly element = box('timeline');
  private readonly scrubber = make('input', { type: 'range', max: String(SCRUB_STEPS), ariaLabel: 'Time' });
  private readonly clock = box('clock');

  constructor(private readonly player: Player) {
    this.scrubber.oninput = () => player.seek((this.scrubber.valueAsNumber / SCRUB_STEPS) * player.duration);
    player.onChange = () => this.build();
    player.onTime = () => this.showTime();
  }

  private build(): void {
    const { player } = this;
    const names = ['', ...player.clips.map((clip) => clip.name)];
    const clips = menu(
      names,
      player.clip?.name ?? '',
      (name) => player.play(name),
      (name) => name || 'No clip',
    );
    clips.ariaLabel = 'Clip';
    const [picture, title] = player.playing ? (['pause', 'Pause'] as const) : (['play', 'Play'] as const);
    if (!this.element.firstChild) fill(this.element, box('transport'), box('track', box('events'), this.scrubber));
    fill(
      this.element.children[0],
      iconButton(picture, title, () => player.toggle()),
      clips,
    );
    fill(this.element.children[1].children[0], this.lanes());
    this.element.append(this.clock);
    this.scrubber.disabled = !player.clip;
    this.showTime();
  }

  /** Events that overlap, such as the steps of different feet, go in different lanes. */
  private lanes(): HTMLElement[] {
    const { clip, duration } = this.player;
    const lanes: { end: number; marks: HTMLElement[] }[] = [];
    for (const event of clip?.events.toSorted((a, b) => a.time - b.time) ?? []) {
      const length = Math.min(Math.max(event.duration ?? 0, duration / 100), duration - event.time);
      const title = `${inWords(event.name)} at ${event.time.toFixed(2)} s${event.joint ? `, ${event.joint}` : ''}`;
      const className = event.name === 'footstep' ? 'event step' : 'event';
      const mark = make('div', { className, title }, inWords(event.name));
      mark.style.left = `${(100 * event.time) / duration}%`;
      mark.style.width = `${(100 * length) / duration}%`;
      const lane = lanes.find(({ end }) => end <= event.time) ?? lanes[lanes.push({ end: 0, marks: [] }) - 1];
      lane.end = event.time + length;
      lane.marks.push(mark);
    }
    return lanes.map(({ marks }) => box('lane', marks));
  }

  private showTime(): void {
    const { time, duration } = this.player;
    this.scrubber.valueAsNumber = duration ? (SCRUB_STEPS * time) / duration : 0;
    this.clock.textContent = `${time.toFixed(2)} / ${duration.toFixed(2)} s`;
  }
}
