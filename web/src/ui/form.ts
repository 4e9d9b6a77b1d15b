// A form built from a stage's table of options.
import { type OptionInfo, type Options, newShelf, putFile } from '../server';
import { field, menu, note, toggle } from './controls';
import { box, inWords, make } from './dom';

export class Form {
  private readonly texts = new Map<string, string>();
  private readonly files = new Map<string, File[]>();
  readonly element: HTMLElement;

  constructor(private readonly options: OptionInfo[]) {
    this.element = box(
      'form',
      options.map((option) => box('', this.control(option), note(option.help))),
    );
  }

  /** Uploads the files that were chosen. Further outputs go on `shelf`. */
  async read(shelf: string): Promise<Options> {
    const values: Options = {};
    for (const { name, type, repeats } of this.options) {
      const [text, files, uploads] = [this.texts.get(name), this.files.get(name), newShelf()];
      if (files?.length) values[name] = await Promise.all(files.map((one) => putFile(`${uploads}/${one.name}`, one)));
      else if (text && type === 'output') values[name] = `${shelf}/${text}`;
      else if (text) values[name] = repeats ? text.split(',').map((part) => part.trim()) : text;
    }
    return values;
  }

  private control(option: OptionInfo): HTMLElement {
    const { name, type, choices, preset, value } = option;
    const set = (text: string) => void this.texts.set(name, text);
    const title = inWords(name);
    if (type === 'flag') return toggle(title, false, (on) => set(on ? 'true' : ''));
    if (type === 'output') {
      const extension = /\.\w+$/.exec(value ?? '')?.[0] ?? (name === 'report' ? '.html' : '.json');
      return toggle(title, false, (on) => set(on ? name.replace('save-', '') + extension : ''));
    }
    if (choices.length) {
      const text = (choice: string) => inWords(choice || (preset ?? 'default'));
      return field(title, menu(['', ...choices.filter((choice) => choice !== preset)], '', set, text));
    }
    if (type === 'model' || type === 'file') {
      const input = make('input', { type: 'file', multiple: option.repeats });
      input.onchange = () => void this.files.set(name, [...(input.files ?? [])]);
      return field(title, input);
    }
    const input = make('input', { placeholder: preset ?? value?.toLowerCase() ?? '' });
    if (type === 'integer' || type === 'number')
      Object.assign(input, { type: 'number', min: option.low, max: option.high, step: type === 'number' ? 'any' : 1 });
    input.oninput = () => set(input.value.trim());
    return field(title, input);
  }
}
