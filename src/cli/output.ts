import type { Block } from '../features/report/document.js';
import { printable } from '../lib/text.js';
import { OWN_ESCAPE } from './streams.js';

const COLOURS = { red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36, dim: 2, bold: 1 } as const;

// A terminal obeys some of these, and some readers of lines split at others.
const LEFT_RAW_BY_JSON = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export const JSON_NEEDS_OUTPUT = '--json needs standard output for itself; name a file instead of -';

export type Colour = keyof typeof COLOURS;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(
    JSON.stringify(value).replace(LEFT_RAW_BY_JSON, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

export async function printBlocks(blocks: readonly Block[]): Promise<void> {
  const { blocksAsText } = await import('../features/report/formats/terminal.js');
  print(blocksAsText(blocks));
}

/** On standard error, so that it never mixes with results. */
export function inform(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function warn(message: string): void {
  inform(`warning: ${message}`);
}

/** For flags that were given, and do nothing without another. */
export function warnUnused(values: Readonly<Record<string, unknown>>, needed: string): void {
  for (const [flag, value] of Object.entries(values))
    if (value !== undefined) warn(`${flag} does nothing without ${needed}`);
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors()
    ? `${OWN_ESCAPE}[${COLOURS[colour]}m${text}${OWN_ESCAPE}[0m`
    : text;
}

export function indented(text: string): string {
  return printable(text).trimEnd().replace(/^/gm, '  ');
}
