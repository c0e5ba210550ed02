import type { Span } from './functions.js';

export interface TextEdit extends Span {
  text: string;
}

/** The edits must not overlap. Those at one place keep their order. */
export function edited(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let at = 0;
  for (const edit of [...edits].sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

export function insertion(at: number, text: string): TextEdit {
  return { start: at, end: at, text };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
