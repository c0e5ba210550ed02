import { insertion, type TextEdit } from '../../languages/syntax/edits.js';
import { findNodes, type Node } from '../../languages/syntax/parser.js';
import type { Nonces } from './nonces.js';

/** The text between a string's quotes. */
export interface Literal {
  start: number;
  text: string;
  /** It is handed to a call as it stands, as a test's title is. */
  isArgument: boolean;
}

const QUOTED = /^(?<opening>\w*#*(?<quote>"""|'''|["'`]))(?<text>.*)\k<quote>#*$/s;
const PRINTS = /echo|print|puts|log|write/i;
const SHELL_STRINGS = [/(?<=')[^'\n]*(?=')/g, /(?<=")[^"\n]*(?=")/g, /(?<=\becho +)[^'"\n;&|<>)]*[^'"\s;&|<>)]/g];
const RESULT_LINE = /^(not )?ok\b[^-]*- /;
const ESCAPED_BREAK = '\\n';

export function literalsInTree(root: Node, stringTypes: string[]): Literal[] {
  return findNodes(root, stringTypes).flatMap((node) => {
    const { opening, text } = QUOTED.exec(node.text)?.groups ?? {};
    if (opening === undefined || text === undefined) return [];
    return [{ start: node.startIndex + opening.length, text, isArgument: /^argument/.test(node.parent?.type ?? '') }];
  });
}

/** What a shell script prints, itself or through a program in its text. Its other strings may be the tests' inputs. */
export function literalsInShell(script: string): Literal[] {
  const lineBefore = (at: number): string => script.slice(script.lastIndexOf('\n', at) + 1, at);
  return SHELL_STRINGS.flatMap((pattern) => [...script.matchAll(pattern)])
    .filter(({ index }) => PRINTS.test(lineBefore(index)))
    .map(({ index, 0: text }) => ({ start: index, text, isArgument: true }));
}

/** Adds the nonce after each place where the tests spell out the sign. */
export function freshenSign(literals: readonly Literal[], expect: string, nonces: Nonces): TextEdit[] {
  const sign = new RegExp(expect, 'gm');
  // Such a pattern says nothing about which strings are the sign.
  if (nonces.value.search(sign) >= 0) return [];
  if (!spellsEveryAlternative(literals, expect)) return [];
  const ends = literals.flatMap(({ start, text }) => {
    const lines = text.replaceAll(ESCAPED_BREAK, '\n\n');
    const matches = [...lines.matchAll(sign)].filter(({ index, 0: found }) => isWhole(lines, index, found));
    return matches.map(({ index, 0: found }) => start + index + found.trimEnd().length);
  });
  return [...new Set(ends)].map((at) => insertion(at, nonces.sign));
}

/** With `cleaned|refused`, one word may be the test's and the other a message that a good fix prints itself. */
function spellsEveryAlternative(literals: readonly Literal[], expect: string): boolean {
  if (!expect.includes('|')) return true;
  const words = expect.replace(/\\./g, ' ').match(/[A-Za-z]+/g) ?? [];
  return words.every((word) => literals.some(({ text }) => text.includes(word)));
}

/** `ok` is no sign inside `cookie`. */
function isWhole(text: string, start: number, found: string): boolean {
  const splitsAWord = (at: number): boolean => /^\w\w$/.test(text.slice(Math.max(at - 1, 0), at + 1));
  return found.trim() !== '' && !splitsAWord(start) && !splitsAWord(start + found.length);
}

/** Adds the nonce to each string that is a test's title. A title of one word may be the test's input too, so it stays. */
export function freshenTitles(literals: readonly Literal[], titles: ReadonlySet<string>, nonces: Nonces): TextEdit[] {
  const ends = literals.flatMap(({ start, text, isArgument }) => {
    const line = text.replace(/\\n$/, '');
    const isTitle = isArgument && line.includes(' ') && titles.has(line.replace(RESULT_LINE, ''));
    return isTitle ? [start + line.length] : [];
  });
  return [...new Set(ends)].map((at) => insertion(at, nonces.title));
}
