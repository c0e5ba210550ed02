import { quote } from '../lib/shell.js';
import { oneLine } from '../lib/text.js';

/** One of several commands that together are a project's tests. */
export interface TestStep {
  name: string;
  command: string;
  report: 'exit' | 'tap' | 'junit' | 'jest';
  /** The file that its report goes to, if not to standard output. */
  results?: string;
}

const FUNCTIONS = [
  'failed=0',
  String.raw`begin() { printf '\036step %s %s\n' "$1" "$2"; }`,
  String.raw`end() { printf '\n\036status %s\n' "$1"; [ "$1" = 0 ] || failed=1; }`,
];

/** A command whose output has the format `steps`. Each step runs, whatever became of those before it. */
export function commandOfSteps(steps: readonly TestStep[]): string {
  return [...FUNCTIONS, ...steps.map(lineOf), 'exit $failed'].join('\n');
}

/** Runs each command, whatever became of those before it, for a format that may simply be repeated. */
export function commandOfAll(commands: readonly string[]): string {
  if (commands.length === 1) return commands.join();
  return ['failed=0', ...commands.map((command) => `(${command}) || failed=1`), 'exit $failed'].join('\n');
}

export function inFolder(dir: string, command: string): string {
  if (dir === '.') return command;
  return `cd ${quote(`./${dir}`)} || exit; ${command}`;
}

function lineOf({ name, command, report, results }: TestStep): string {
  const opening = `begin ${report} ${quote(oneLine(name))}`;
  if (report === 'exit') return `${opening}; (${command}) 2>&1; end $?`;
  if (results === undefined) return `${opening}; (${command}); end $?`;
  return `${opening}; rm -f ${results}; (${command}) >&2; code=$?; cat ${results}; end $code`;
}
