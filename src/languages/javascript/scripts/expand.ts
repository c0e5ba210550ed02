// Follows a package's test script through the scripts that it calls, to the programs that they start.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { type SequencedCommand, type ShellWord, splitSequence, textOf } from '../../../lib/shell-sequence.js';
import { holdsTests } from '../test-files.js';
import { findFramework, INTERPRETER } from './frameworks.js';

/** A program that the test script starts. */
export interface Invocation extends Pick<SequencedCommand, 'isRedirected'> {
  /** The script that it stands in. */
  script: string;
  /** The `cd` and `export` commands before it. */
  prelude: string[];
  /** What stands before the program: assignments, and a wrapper that has to stay. */
  launcher: string[];
  words: ShellWord[];
  /** The whole command, to run as it is. */
  text: string;
}

export type ScriptPart =
  | ({ kind: 'command' } & Invocation)
  /** A whole script that builds, or that checks the text of the code. */
  | { kind: 'build' | 'linter'; script: string }
  /** It runs these scripts in the members of the workspace. */
  | { kind: 'members'; scripts: string[] };

/** The scripts that a package's commands can call. */
export interface Scripts {
  own: ReadonlyMap<string, string>;
  ofMembers: ReadonlySet<string>;
}

const BUILDS = /^(build|compile|prepare|bundle|generate|transpile)\b/;
export const LINTS =
  /(?<![a-z])((es|ts)?lint|format|fmt|prettier|style|spell\w*|audit|size|type-?checks?|types|flow)(?![a-z])/;
const MANAGERS = ['npm', 'pnpm', 'yarn'];
const FOR_MEMBERS = /^(--workspaces?(=.*)?|-ws?|-r|--recursive|--filter(=.*)?|workspaces?)$/;
const IN_ANOTHER_FOLDER = /^(--(prefix|dir|cwd)(=.*)?|-C)$/;
const MEMBER_RUNNERS = ['lerna', 'turbo', 'nx'];
const SCRIPT_RUNNERS = ['run-s', 'run-p', 'npm-run-all', 'npm-run-all2'];
/** They start the command that follows. Coverage thresholds must not fail a fix whose own tests are left out. */
const WRAPPERS = new Map([
  ['npx', ''],
  ['env', ''],
  ['cross-env', ''],
  ['c8', ''],
  ['nyc', 'nyc --silent --check-coverage=false'],
]);
const WRAPPER_OPTION_WITH_VALUE =
  /^(-[rxno]|--(reporter|exclude|include|lines|branches|functions|statements|reports?-dir|temp-dir\w*|config|extension))$/;

/** With the scripts that run before and after it. `seen` are those that led here. */
export function expandScript(name: string, scripts: Scripts, args = '', seen: readonly string[] = []): ScriptPart[] {
  const script = scripts.own.get(name);
  if (script === undefined || seen.includes(name)) return [];
  if (BUILDS.test(name)) return [{ kind: 'build', script: name }];
  const path = [...seen, name];
  const parts = expandScript(`pre${name}`, scripts, '', path);
  const prelude: string[] = [];
  for (const command of splitSequence(`${script} ${args}`)) {
    const changesTheShell = ['cd', 'export'].includes(command.words[0]?.value ?? '');
    if (changesTheShell) prelude.push(command.text);
    else parts.push(...expandCommand(unwrap(command, name, [...prelude]), scripts, path));
  }
  // In a formatter's own project, `test:format` runs tests.
  if (LINTS.test(name) && !parts.some(runsTests)) return [{ kind: 'linter', script: name }];
  return [...parts, ...expandScript(`post${name}`, scripts, '', path)];
}

function runsTests(part: ScriptPart): boolean {
  if (part.kind !== 'command') return false;
  const [program = '', ...args] = part.words.map(({ value }) => value);
  return findFramework(part.words) !== undefined || (INTERPRETER.test(program) && args.some(holdsTests));
}

function expandCommand(invocation: Invocation, scripts: Scripts, seen: readonly string[]): ScriptPart[] {
  const { words, prelude, launcher } = invocation;
  const [program = '', ...args] = words.map(({ value }) => value);
  const ownArgs = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const isManager = MANAGERS.includes(program);
  if (MEMBER_RUNNERS.includes(program) || (isManager && ownArgs.some((arg) => FOR_MEMBERS.test(arg)))) {
    // As in `nx run-many --targets=build,test` too.
    const named = ownArgs.flatMap((arg) => arg.split(/[=,]/)).filter((name) => scripts.ofMembers.has(name));
    return [named.length > 0 ? { kind: 'members', scripts: named } : { kind: 'command', ...invocation }];
  }

  const inherit = (part: ScriptPart): ScriptPart =>
    part.kind === 'command'
      ? { ...part, prelude: [...prelude, ...part.prelude], launcher: mergeLaunchers(launcher, part.launcher) }
      : part;
  // In another folder, a script's name is another package's.
  const namesAFolder = isManager && ownArgs.some((arg) => IN_ANOTHER_FOLDER.test(arg));
  const isHere = !namesAFolder && !prelude.some((command) => command.startsWith('cd '));
  const calls = isHere ? findCalls(words, scripts.own) : [];
  if (calls.length > 0) return calls.flatMap(({ name, rest }) => expandScript(name, scripts, rest, seen)).map(inherit);
  const startsAProgram = isHere && isManager && (program !== 'npm' || args[0] === 'exec');
  if (!startsAProgram) return [{ kind: 'command', ...invocation }];
  const started = words.slice(1).filter(({ value }, index) => index > 1 || !['exec', 'run', '--'].includes(value));
  return [{ kind: 'command', ...invocation, words: started }];
}

/** The package's own scripts that a command calls, each with the arguments that it hands on. */
export function findCalls(
  [program, ...args]: readonly ShellWord[],
  scripts: Scripts['own'],
): { name: string; rest: string }[] {
  const values = args.map(({ value }) => value);
  if (SCRIPT_RUNNERS.includes(program?.value ?? '')) {
    const asPath = (name: string): string => name.replaceAll(':', '/');
    const patterns = values.filter((value) => /^\w/.test(value)).map((value) => picomatch(asPath(value)));
    const names = patterns.flatMap((matches) => [...scripts.keys()].filter((name) => matches(asPath(name))));
    return names.map((name) => ({ name, rest: '' }));
  }
  const callsAScript = MANAGERS.includes(program?.value ?? '') || (program?.value === 'node' && values[0] === '--run');
  const index = values.findIndex((value) => !/^(-.*|run|run-script)$/.test(value));
  const name = values[index] ?? '';
  if (!callsAScript || !scripts.has(name)) return [];
  const from = values.includes('--') ? values.indexOf('--') : program?.value === 'npm' ? values.length : index;
  return [{ name, rest: textOf(args.slice(from + 1)) }];
}

function unwrap(command: SequencedCommand, script: string, prelude: string[]): Invocation {
  const { text, variables, words, isRedirected } = command;
  const assigned = [...variables];
  const kept: string[] = [];
  let rest = words;
  for (;;) {
    const replacement = WRAPPERS.get(posix.basename(rest[0]?.value ?? ''));
    const isOwn = (word: ShellWord, index: number): boolean =>
      index === 0 || /^(-|\w+=)/.test(word.value) || WRAPPER_OPTION_WITH_VALUE.test(rest[index - 1]?.value ?? '');
    const start = rest.findIndex((word, index) => !isOwn(word, index));
    // `nyc report` and its kin start nothing.
    if (replacement === undefined || start < 0 || /^(report|check-coverage)$/.test(rest[start]?.value ?? '')) break;
    assigned.push(...rest.slice(0, start).flatMap((word) => (/^\w+=/.test(word.value) ? word.text : [])));
    if (replacement) kept.push(replacement);
    rest = rest.slice(start);
  }
  return { script, prelude, launcher: [...assigned, ...kept], words: rest, text, isRedirected };
}

/** Assignments have to stand first. */
function mergeLaunchers(outer: readonly string[], inner: readonly string[]): string[] {
  const all = [...new Set([...outer, ...inner])];
  return [...all.filter(isAssignment), ...all.filter((text) => !isAssignment(text))];
}

function isAssignment(text: string): boolean {
  return /^["']?\w+=/.test(text);
}

/** The command as its script has it, with the variables of the scripts that led to it. */
export function asWritten({ prelude, launcher, text }: Invocation): string {
  const variables = launcher.filter(isAssignment).map((assignment) => `export ${assignment}`);
  return [...prelude, ...variables, text].join(' && ');
}
