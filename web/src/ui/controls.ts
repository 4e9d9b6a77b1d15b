// The controls that panels are made of.
import type { Finding } from '../server';
import { type Child, type Icon, box, icon, inWords, make } from './dom';

export const button = (text: Child, onclick: () => void, className = '') =>
  make('button', { type: 'button', className, onclick }, text);

export const primary = (text: string, onclick: () => void) => button(text, onclick, 'primary');

export const iconButton = (name: Icon, title: string, onclick: () => void) =>
  make('button', { type: 'button', className: 'icon', title, ariaLabel: title, onclick }, icon(name));

export function pressed(control: HTMLButtonElement, on: boolean): HTMLButtonElement {
  control.ariaPressed = String(on);
  return control;
}

export const note = (...text: Child[]) => make('p', { className: 'note' }, text);
export const section = (title: string, ...children: Child[]) => make('section', {}, make('h3', {}, title), children);
export const field = (name: string, control: Child) => make('label', { className: 'field' }, box('', name), control);

export function toggle(text: string, checked: boolean, set: (on: boolean) => void): HTMLElement {
  const input = make('input', { type: 'checkbox', checked });
  input.onchange = () => set(input.checked);
  return make('label', { className: 'toggle' }, text, input);
}

export function slider(name: string, value: number, low: number, high: number, set: (value: number) => void) {
  const input = make('input', { type: 'range', min: String(low), max: String(high), step: 'any' });
  input.valueAsNumber = value;
  input.oninput = () => set(input.valueAsNumber);
  return field(name, input);
}

export function menu(values: string[], value: string, set: (value: string) => void, text = inWords) {
  const select = make(
    'select',
    {},
    values.map((each) => make('option', { value: each }, text(each))),
  );
  select.value = value;
  select.onchange = () => set(select.value);
  return select;
}

/** Buttons of which one is down. */
export function choice<T extends string>(
  values: readonly T[],
  value: T,
  set: (value: T) => void,
  text: (value: T) => Child = inWords,
): HTMLElement {
  const press = (chosen: T) => buttons.forEach((each, index) => pressed(each, values[index] === chosen));
  const buttons = values.map((each) =>
    button(text(each), () => {
      press(each);
      set(each);
    }),
  );
  press(value);
  return box('choice', buttons);
}

export type Tone = 'good' | 'warning' | 'error' | 'info';

export const card = (tone: Tone, title: string, ...text: Child[]) =>
  box(`card ${tone}`, make('strong', {}, title), text.length > 0 && note(text));

export const findingList = (findings: Finding[]) =>
  findings.map(({ severity, message, fix }) =>
    box(`finding ${severity}`, message.charAt(0).toUpperCase() + message.slice(1), fix && note(fix)),
  );

export const keyList = (rows: [keys: string, meaning: string][]) =>
  rows.map(([keys, meaning]) =>
    box(
      'keys',
      meaning,
      box(
        '',
        keys.split(' ').map((key) => make('kbd', {}, key)),
      ),
    ),
  );
