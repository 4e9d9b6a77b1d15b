// Builds elements. Text only ever goes in as text.

export type Child = Node | string | false | null | undefined | Child[];
type Tag = keyof HTMLElementTagNameMap;

export function fill(parent: Element, ...children: Child[]): void {
  const flat = (child: Child): (Node | string)[] => (Array.isArray(child) ? child.flatMap(flat) : child ? [child] : []);
  parent.replaceChildren(...flat(children));
}

export function make<T extends Tag>(
  tag: T,
  properties: Partial<HTMLElementTagNameMap[T]>,
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const element = document.createElement(tag);
  fill(element, children);
  Object.assign(element, properties);
  return element;
}

export const box = (className: string, ...children: Child[]) => make('div', { className }, children);

const ICONS = {
  undo: 'M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3',
  redo: 'm15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3',
  camera: 'M3 8h4l2-3h6l2 3h4v11H3zM12 10a3.2 3.2 0 1 0 .01 0',
  frame: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  turn: 'M20 12a8 8 0 1 1-2.4-5.7M20 3v5h-5',
  wire: 'M4 4h16v16H4zM4 12h16M12 4v16M4 20 20 4',
  bones: 'M6 18 9 9l9-3-3 9zM9 9l6 6',
  play: 'M8 5v14l11-7z',
  pause: 'M8 5v14M16 5v14',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6 6 18',
  tick: 'm5 13 4 4L19 7',
  alert: 'M12 5v9M12 18v1',
  drop: 'M12 15V3M7 8l5-5 5 5M4 14v6h16v-6',
};
export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
  const space = 'http://www.w3.org/2000/svg';
  const picture = document.createElementNS(space, 'svg');
  picture.setAttribute('viewBox', '0 0 24 24');
  picture.appendChild(document.createElementNS(space, 'path')).setAttribute('d', ICONS[name]);
  return picture;
}

/** "joint_loops" gives "Joint loops". */
export const inWords = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, ' ');

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFiles(take: (files: File[]) => void): void {
  const input = make('input', { type: 'file', multiple: true });
  input.onchange = () => take([...(input.files ?? [])]);
  input.click();
}
