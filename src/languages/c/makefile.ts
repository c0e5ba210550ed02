import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { parseCommands } from '../../lib/shell-commands.js';
import { soundsLikeATest } from '../test-names.js';

/** A rule with its recipe, or an assignment. */
interface Statement {
  /** Its targets, or its variable. */
  names: string[];
  isRule: boolean;
  /** Line numbers, from 0; `end` is the first line after it. */
  start: number;
  end: number;
}

/** These change what any recipe's failure means. */
const MAKE_SETTINGS = ['.IGNORE', '.ONESHELL', '.SHELLFLAGS', 'SHELL', 'MAKEFLAGS', 'GNUMAKEFLAGS', 'MAKE'];
const RULE = /^([^\s#=:][^#=:]{0,500})::?(?!=)/;
/** In a Makefile.in, conditions such as `@DEBUG_TRUE@` may stand in front. */
const ASSIGNMENT = /^(?:@\w+@)* *(?:(?:export|override) +)*([\w.-]{1,200})\s*(?::{1,3}|[+?!])?=/;
/** Also with a folder, or as a variable's default. */
const MAKE = /\bg?make\W*$/;
const TARGET = /^[A-Za-z][\w-]*$/;
const TAKES_A_PATH = /^-[Cf]$/;

export function isMakefile(path: string): boolean {
  return /(^|\/)(GNUmakefile|[Mm]akefile)$|\.mk$/.test(path);
}

/** make prefers two other names to `Makefile`. */
export function shadowsMakefile(path: string, base: FileTree): boolean {
  const isPreferred = ['GNUmakefile', 'makefile'].includes(posix.basename(path));
  return isPreferred && !base.read(path) && fileIn(base, posix.join(posix.dirname(path), 'Makefile')) !== null;
}

/** The targets that a shell script hands to make. */
export function makeTargetsIn(script: string): string[] {
  return parseCommands(script).flatMap(({ words }) => {
    const start = words.findIndex((word) => MAKE.test(word));
    if (start < 0) return [];
    const args = words.slice(start + 1);
    return args.filter((word, index) => TARGET.test(word) && !TAKES_A_PATH.test(args[index - 1] ?? ''));
  });
}

/** The text that runs the tests: these targets' rules, and the test targets and test variables that they lead to. */
export function testRulesText(makefile: string, targets: readonly string[]): string {
  const lines = makefile.split('\n');
  return textsOf(lines, graderNames(lines, targets)).flat().join('\n');
}

/**
 * Puts the original's test rules in place of the patched file's. A line that only gains `isNewInput` words keeps them,
 * or a test program would not link the patch's new source.
 */
export function restoreTestRules(
  original: string,
  patched: string,
  targets: readonly string[],
  isNewInput: (word: string) => boolean,
): string {
  const originalLines = original.split('\n');
  const lines = patched.split('\n');
  const names = graderNames(originalLines, targets);
  const wanted = textsOf(originalLines, names);
  const found = statementsFor(lines, names);
  const essence = (line: string): string =>
    line
      .split(/\s+/)
      .filter((word) => word !== '' && !isNewInput(word))
      .join(' ');
  const offered = new Map(textsOf(lines, names).flatMap((text) => text.map((line) => [essence(line), line])));
  const widened = (line: string): string => {
    const other = offered.get(essence(line));
    const keepsAll =
      other?.startsWith('\t') === line.startsWith('\t') && line.split(/\s+/).every((word) => other.includes(word));
    return keepsAll && essence(line) !== '' ? (other as string) : line;
  };
  // From the end, so that earlier line numbers hold; one for one, so that a rule stays inside its `ifeq`.
  const places = pairUp(statementsFor(originalLines, names), found);
  for (const [index, { start, end }] of [...found.entries()].reverse()) {
    lines.splice(start, end - start, ...(wanted[places.indexOf(index)] ?? []).map(widened));
  }
  const lost = wanted.filter((_text, index) => places[index] === -1).flat();
  return [...lines, ...lost, ...(lost.length > 0 ? [''] : [])].join('\n');
}

/** For each original statement, the position of the patched one for the same names, or -1. */
function pairUp(original: readonly Statement[], patched: readonly Statement[]): number[] {
  const free = patched.map(({ names }): string | undefined => names.join(' '));
  return original.map(({ names }) => {
    const index = free.indexOf(names.join(' '));
    if (index >= 0) free[index] = undefined;
    return index;
  });
}

function graderNames(lines: readonly string[], targets: readonly string[]): Set<string> {
  const names = new Set([...targets, ...MAKE_SETTINGS]);
  for (let known = 0; known < names.size; ) {
    known = names.size;
    const words = textsOf(lines, names).flatMap((text) => text.join(' ').match(/[\w./-]+/g) ?? []);
    for (const word of words)
      if (/^[\w-]+$/.test(word) && (soundsLikeATest(word) || /^run\b/.test(word))) names.add(word);
  }
  return names;
}

function textsOf(lines: readonly string[], names: ReadonlySet<string>): string[][] {
  return statementsFor(lines, names).map(({ start, end }) => lines.slice(start, end));
}

export function statementsFor(lines: readonly string[], wanted: ReadonlySet<string>): Statement[] {
  return readStatements(lines).filter(({ names }) => names.some((name) => wanted.has(name)));
}

export function readStatements(lines: readonly string[]): Statement[] {
  const statements: Statement[] = [];
  for (let start = 0; start < lines.length; ) {
    const statement = readStatement(lines, start);
    statements.push(statement);
    start = statement.end;
  }
  return statements;
}

function readStatement(lines: readonly string[], start: number): Statement {
  const line = lines[start] as string;
  const variable = ASSIGNMENT.exec(line)?.[1];
  const targets = variable === undefined ? RULE.exec(line)?.[1] : undefined;
  const names = (variable ?? targets ?? '').trim().split(/\s+/);
  const isRule = targets !== undefined;
  return { names, isRule, start, end: findEnd(lines, start, isRule) };
}

function findEnd(lines: readonly string[], start: number, isRule: boolean): number {
  let end = start + 1;
  for (let next = end; next < lines.length; next++) {
    const line = lines[next] as string;
    const continues = /\\\r?$/.test(lines[next - 1] as string);
    const isRecipe = isRule && line.startsWith('\t');
    // A recipe goes on after a blank line or a comment.
    const isGap = isRule && /^\s*(#|$)/.test(line);
    if (continues || isRecipe) end = next + 1;
    else if (!isGap) break;
  }
  return end;
}
