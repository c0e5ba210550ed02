import { printable } from '../support/text.js';

const COLOURS = { red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36, dim: 2, bold: 1 } as const;

export type Colour = keyof typeof COLOURS;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

export function warn(message: string): void {
  process.stderr.write(`warning: ${printable(message)}\n`);
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? `\u001b[${COLOURS[colour]}m${text}\u001b[0m` : text;
}

export function indented(text: string): string {
  return printable(text).trimEnd().replace(/^/gm, '  ');
}
