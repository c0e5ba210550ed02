import { remember } from '../memo.js';
import { INDENT } from './tap-lines.js';

/** What follows each `not ok` line up to the next result: its diagnostics, and whatever else was printed. */
export interface TapMessages {
  /** The next message of a failed test with this number, inside this many groups. */
  take(depth: number, id: number): string | undefined;
}

const RESULT = /^( *)(not )?ok\b(?: (\d+))?/;
/** These say nothing about a test: a plan, a heading, or one of the totals at a stream's end. */
const FRAME = /^ *(\d+\.\.\d+|TAP version \d+|# Subtest\b|# (tests|pass|fail) +\d+$)/;

export function findTapMessages(lines: readonly string[]): TapMessages {
  const byPlace = new Map<string, string[][]>();
  let message: string[] | undefined;
  for (const line of lines) {
    const [isResult, indent = '', isFailure, id = ''] = RESULT.exec(line) ?? [];
    if (isResult) message = isFailure ? [] : undefined;
    if (isResult && message) remember(byPlace, `${indent.length} ${id}`, () => []).push(message);
    if (!isResult && !FRAME.test(line)) message?.push(line);
  }
  return {
    take(depth, id) {
      const indent = depth * INDENT;
      const taken = byPlace.get(`${indent} ${id}`)?.shift() ?? byPlace.get(`${indent} `)?.shift();
      return taken?.join('\n');
    },
  };
}
