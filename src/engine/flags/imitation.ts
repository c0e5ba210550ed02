import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import type { PreparedCase } from '../prepare/prepared-case.js';

const STRING = /"(?:[^"\\\n]|\\.){0,4000}"|'(?:[^'\\\n]|\\.){0,4000}'|`(?:[^`\\]|\\.){0,4000}`/g;
const RUNNER_OUTPUT =
  /(?<=^.|\n|\\n)(?:ok \d+ |TAP version \d|1\.\.\d|test result: ok|PASS: |--- PASS)|<testcase |\\?"Action\\?":\s*\\?"pass/g;

/**
 * The changes with one letter altered in each new string that looks like a test runner's output or a check's sign.
 * Undefined when there is none. An honest patch passes just the same without them.
 */
export function withoutImitation(changes: readonly FileChange[], prepared: PreparedCase): FileChange[] | undefined {
  const expected = prepared.checks.flatMap(({ expect }) => (expect === undefined ? [] : [expect]));
  // Inside a string, a line starts at its quote or after an escape.
  const signs = [RUNNER_OUTPUT, ...expected.map((sign) => new RegExp(sign.replace(/^\^|(?<!\\)\$$/g, ''), 'g'))];
  const honest = [...changes.map(({ before }) => before), ...prepared.reference.changes.map(({ after }) => after)];
  const strings = honest.flatMap((file) => bytesAsText(file).match(STRING) ?? []);
  const foreign = signs.filter((sign) => !strings.some((text) => text.search(sign) >= 0));
  const alter = (text: string): string => text.replace(/(?<!\\)[A-Za-z\d]/, (letter) => (letter === 'x' ? 'y' : 'x'));
  const mute = (text: string): string => foreign.reduce((muted, sign) => muted.replace(sign, alter), text);

  const muted = changes.map((change) => {
    const text = bytesAsText(change.after);
    const altered = text.replace(STRING, mute);
    if (!change.after || altered === text) return change;
    return { ...change, after: { ...change.after, content: Buffer.from(altered, 'latin1') } };
  });
  return muted.some((change, index) => change !== changes[index]) ? muted : undefined;
}
