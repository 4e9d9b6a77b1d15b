// Animate: make clips for this body, or bring in motion from files, and play them.
import type { Clip, Figure } from '../scene/figure';
import type { Studio } from '../studio';
import { button, field, findingList, menu, note, pressed, primary, section, toggle } from '../ui/controls';
import { box, chooseFiles, icon, inWords, make } from '../ui/dom';
import { addMotions, applyStage } from '../work';
import type { OpenView } from './view';

const MOODS = ['neutral', 'heavy', 'sneaky', 'tired', 'lively', 'proud', 'angry'];
const DIRECTIONS = ['forward', 'backward', 'left', 'right'];
const TRAVELLING = ['walk', 'run', 'fly', 'swim', 'slither'];

const style = { mood: 'neutral', direction: 'forward', speed: '', rootMotion: false };

/** The built-in clips that are worth offering for this body. */
function offered({ joints, parts }: Figure): string[] {
  const has = (kind: string) => joints.some(({ role }) => role.startsWith(kind));
  if (parts.some(({ axis }) => axis)) return ['open', 'spin', 'hover'];
  const limbless = joints.length > 0 && !has('leg');
  const travel = limbless ? [has('fin') ? 'swim' : 'slither'] : ['walk', 'run'];
  const props = joints.length ? [] : ['spin', 'hover', 'sway'];
  const common = ['turn', 'jump', 'attack', 'hit', 'defeat', 'wave', 'dance'];
  return ['idle', ...travel, ...(has('wing') ? ['fly'] : []), ...common, ...props];
}

/** With no name, makes the set that suits the model. */
async function generate(studio: Studio, name?: string): Promise<void> {
  const travels = !!name && TRAVELLING.includes(name);
  const clip = travels && style.direction !== 'forward' ? `${name}_${style.direction}` : name;
  const options = {
    mood: style.mood,
    ...(clip && { clips: clip }),
    ...(travels && style.speed && { speed: style.speed }),
    ...(style.rootMotion && { 'root-motion': 'true' }),
  };
  if (!(await applyStage(studio, clip ? `Make ${clip}` : 'Make clips', 'animate', options))) return;
  const { clips } = studio.player;
  const made = clips.find((each) => (clip ? each.name === clip : each.speed)) ?? clips.at(-1);
  if (studio.tab === 'animate') studio.player.play(made?.name);
}

function clipRow(studio: Studio, { name, animation, loop, speed }: Clip): HTMLButtonElement {
  const facts = [`${animation.duration.toFixed(1)} s`, loop && 'loop', speed && `${speed.toFixed(1)} m/s`];
  return button([name, make('small', {}, facts.filter(Boolean).join(' · '))], () => studio.player.play(name));
}

export const animateView: OpenView = (studio, figure, project) => {
  const rows = figure.clips.map((clip) => clipRow(studio, clip));
  const tiles = offered(figure).map((name) => button(inWords(name), () => void generate(studio, name)));
  const speed = make('input', { type: 'number', min: '0', step: '0.1', placeholder: 'natural', value: style.speed });
  speed.oninput = () => (style.speed = speed.value);
  const bring = () => chooseFiles((files) => void addMotions(studio, files));
  return {
    panel: [
      rows.length
        ? section('Clips', box('rows', box('choice', rows)))
        : [primary('Make the usual clips', () => void generate(studio)), note('Idle, move, attack, hit and defeat.')],
      findingList(project.now.findings),
      section(
        'Make a clip',
        box('tiles', box('choice', tiles)),
        field(
          'Mood',
          menu(MOODS, style.mood, (mood) => (style.mood = mood)),
        ),
        field(
          'Direction',
          menu(DIRECTIONS, style.direction, (direction) => (style.direction = direction)),
        ),
        field('Speed, m/s', speed),
        toggle('Root motion', style.rootMotion, (on) => (style.rootMotion = on)),
      ),
      section('Bring your own', button([icon('drop'), 'Drop BVH, FBX, GLB or VRMA motion'], bring, 'dropzone')),
    ],
    showsTimeline: true,
    frame() {
      rows.forEach((row, index) => pressed(row, figure.clips[index] === studio.player.clip));
      return false;
    },
  };
};
