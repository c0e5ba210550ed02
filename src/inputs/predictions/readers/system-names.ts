import type { Warn } from './entry.js';

/** Names that look the same must not split one system in two. Joiners stay, since they change how letters look. */
export function normaliseSystem(name: string): string {
  const visible = name.replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, '');
  return visible.normalize('NFC').replace(/\s+/g, ' ').trim() || name;
}

/** Gives a function to call with each system's name. It warns once of a name that is nearly an earlier one. */
export function lookalikeWarner(warn: Warn): (system: string) => void {
  const seen = new Set<string>();
  const firstByLook = new Map<string, string>();
  return (system) => {
    if (seen.has(system)) return;
    seen.add(system);
    const look = foldLookalikes(system);
    const first = firstByLook.get(look);
    if (first === undefined) firstByLook.set(look, system);
    else warn(`the systems ${spelt(first)} and ${spelt(system)} look alike, and are counted apart`);
  };
}

/** Text copied from a web page or a paper may have typographic dashes and invisible characters. */
export function foldLookalikes(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Dash}/gu, '-')
    .trim()
    .toLowerCase();
}

function spelt(name: string): string {
  return JSON.stringify(name).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
