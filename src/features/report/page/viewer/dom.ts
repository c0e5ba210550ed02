import { printable } from '../../../../lib/text.js';
import { type Address, formatAddress } from '../../address.js';

export type Child = Node | string | false | undefined;

/** Strings become text nodes. Nothing in the viewer parses markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) {
    if (child) made.append(typeof child === 'string' ? printable(child) : child);
  }
  return made;
}

export function link(address: Address, attributes: Record<string, string>, ...children: Child[]): HTMLAnchorElement {
  return element('a', { href: formatAddress(address), ...attributes }, children);
}

/** An element that every page has. */
export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** Listens for clicks on whatever matches, now or later. */
export function onClick(selector: string, listener: (target: HTMLElement, event: MouseEvent) => void): void {
  document.addEventListener('click', (event) => {
    const target = (event.target as Element).closest<HTMLElement>(selector);
    if (target) listener(target, event);
  });
}
