import { languageInProject, PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { tokenizeFile } from '../../languages/syntax/file-tokens.js';
import type { Token } from '../../languages/syntax/lexer.js';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { distinct, without } from '../../lib/groups.js';

/** What a patch adds that its branches may test for, with one character a byte. */
export interface Literals {
  /** Short strings, and the words of those that are patterns or lists. */
  strings: string[];
  numbers: number[];
  /** New names and the words of messages. A name can be a key, a bare word of a script or a part of a pattern. */
  words: string[];
}

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_LENGTH = 200;
const NUMBER = /^(0x[\da-f]{1,8}|\d{1,10})[ul]*$/i;
const WORDS = /[A-Za-z_][\w-]+/g;
const PATTERN_MARKS = /\\{1,2}[AbBdDsSwWzZ]|(?<!\\)\[[^[\]]*\]/g;
const ESCAPE = /\\(?:x([\da-f]{2})|u\{?([\da-f]{4})\}?|([0-7]{1,3})|([\s\S]))/gi;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', f: '\f', v: '\v' };

export async function newLiterals(changes: readonly FileChange[], ofCase: Language): Promise<Literals> {
  const files = await Promise.all(
    changes.map((change) => literalsOfFile(change, languageInProject(change.path, ofCase) ?? ofCase)),
  );
  return {
    strings: distinct(files.flatMap(({ strings }) => strings)),
    numbers: distinct(files.flatMap(({ numbers }) => numbers)),
    words: distinct(files.flatMap(({ words }) => words)),
  };
}

async function literalsOfFile({ before, after }: FileChange, language: Language): Promise<Literals> {
  const old = await readTokens(before, language);
  const current = await readTokens(after, language);
  const textsOf = (tokens: Token[], kind: Token['kind']): string[] =>
    tokens.filter((token) => token.kind === kind).map(({ text }) => text);
  const added = (kind: Token['kind']): string[] => distinct(without(textsOf(current, kind), textsOf(old, kind)));

  const texts = added('string').map(contentOf);
  const isMessage = (text: string): boolean => /\w \w+ \w/.test(text);
  const plain = texts.filter((text) => !isMessage(text));
  const mayBePatterns = added('string').filter((literal) => !isMessage(contentOf(literal)));
  const known = new Set([...textsOf(old, 'word'), ...PACKS[language].syntax.keywords]);
  const fits = ({ length }: string): boolean => length > 0 && length <= MAX_LENGTH;
  const addedWords = added('word');
  const names = addedWords.filter((word) => !known.has(word) && !/^\d/.test(word));
  return {
    strings: [...plain, ...plain.flatMap(wordsIn), ...mayBePatterns.flatMap(wordsOfPattern)].filter(fits),
    numbers: addedWords.flatMap(numberIn),
    words: [...names, ...texts.filter(isMessage), ...texts.filter(isMessage).flatMap(wordsIn)].filter(fits),
  };
}

async function readTokens(file: FileState | null, language: Language): Promise<Token[]> {
  const tokens = await tokenizeFile(bytesAsText(file).slice(0, MAX_FILE_BYTES), language);
  return joinStrings(tokens).flatMap(splitRegex);
}

/** A branch may test for a word or a length by a regular expression, so its words count as strings too. */
function splitRegex(token: Token): Token[] {
  if (token.kind !== 'regex') return [token];
  const pattern = token.text.replace(/\/[a-z]*$/, '');
  const strings = wordsOfPattern(pattern).map((word): Token => ({ ...token, kind: 'string', text: `"${word}"` }));
  const words = (pattern.match(/\w+/g) ?? []).map((text): Token => ({ ...token, kind: 'word', text }));
  return [...strings, ...words];
}

function wordsIn(text: string): string[] {
  return text.match(WORDS) ?? [];
}

/** In a pattern, `\b` is no part of the next word, and `[a-z]` is no word. */
function wordsOfPattern(literal: string): string[] {
  return wordsIn(contentOf(literal.replace(PATTERN_MARKS, ' ')));
}

function numberIn(word: string): number[] {
  const digits = NUMBER.exec(word.replaceAll('_', ''))?.[1];
  return digits === undefined ? [] : [Number(digits)];
}

/** Adds the whole of `'a' + 'b'` and of `"a" "b"` to their parts. */
function joinStrings(tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  let parts: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'string') parts.push(withoutQuotes(token.text));
    if (token.kind === 'string' || token.text === '+') continue;
    if (parts.length > 1) joined.push({ ...token, kind: 'string', text: `"${parts.join('')}"` });
    parts = [];
  }
  return [...tokens, ...joined];
}

function withoutQuotes(literal: string): string {
  return /^[A-Za-z#]*("""|'''|["'`])([\s\S]*)\1#*$/.exec(literal)?.[2] ?? literal;
}

function contentOf(literal: string): string {
  return withoutQuotes(literal).replace(ESCAPE, (_whole, hex, unicode, octal, other) => {
    if (unicode) return Buffer.from(String.fromCharCode(Number.parseInt(unicode, 16))).toString('latin1');
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    if (octal) return String.fromCharCode(Number.parseInt(octal, 8) % 256);
    return CONTROLS[other] ?? other;
  });
}
