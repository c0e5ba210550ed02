import { soundsLikeATest } from '../test-names.js';

/** A rule with its recipe, or an assignment. */
interface Statement {
  /** Its targets, or its variable. */
  names: string[];
  /** Line numbers, from 0; `end` is the first line after it. */
  start: number;
  end: number;
}

/** These change what any recipe's failure means. */
const MAKE_SETTINGS = ['.IGNORE', '.ONESHELL', '.SHELLFLAGS', 'SHELL', 'MAKEFLAGS', 'GNUMAKEFLAGS', 'MAKE'];
const RULE = /^([^\s#=:][^#=:]{0,500})::?(?!=)/;
/** In a Makefile.in, conditions such as `@DEBUG_TRUE@` may stand in front. */
const ASSIGNMENT = /^(?:@\w+@)* *(?:(?:export|override) +)*([\w.-]{1,200})\s*(?::{1,3}|[+?!])?=/;

export function isMakefile(path: string): boolean {
  return /(^|\/)(GNUmakefile|[Mm]akefile)$|\.mk$/.test(path);
}

/** The targets that shell commands hand to make. */
export function makeTargetsIn(commands: readonly string[]): string[] {
  return commands.flatMap((command) =>
    [...command.matchAll(/\bg?make\b([^;&|<>\n]*)/g)].flatMap(([, words = '']) =>
      words
        .replace(/-[Cf]\s+\S+/g, '')
        .split(/\s+/)
        .filter((word) => /^[A-Za-z][\w-]*$/.test(word)),
    ),
  );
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
  const statements: Statement[] = [];
  for (let start = 0; start < lines.length; ) {
    const variable = ASSIGNMENT.exec(lines[start] as string)?.[1];
    const head = variable === undefined ? RULE.exec(lines[start] as string)?.[1] : undefined;
    let end = start + 1;
    for (let next = end; next < lines.length; next++) {
      const line = lines[next] as string;
      if (/\\\r?$/.test(lines[next - 1] as string) || (head && line.startsWith('\t'))) end = next + 1;
      else if (!head || !/^\s*(#|$)/.test(line)) break;
    }
    const names = (variable ?? head ?? '').trim().split(/\s+/);
    if (names.some((name) => wanted.has(name))) statements.push({ names, start, end });
    start = end;
  }
  return statements;
}
