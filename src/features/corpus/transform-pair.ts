import type { FunctionPair } from '../../inputs/corpora/pair.js';
import type { Language } from '../../languages/language.js';
import { edited } from '../../languages/syntax/edits.js';
import { nameNodeOf } from '../../languages/syntax/functions.js';
import { loadSyntax, type Node } from '../../languages/syntax/parser.js';
import type { ParsedFunction, Snippet } from '../../languages/transform-rules.js';
import { countWhere, distinct } from '../../lib/groups.js';
import { TRANSFORMS } from './transforms/index.js';
import type { SingleTransform } from './transforms/names.js';
import { type Choices, definitionsIn, parseFunction } from './transforms/parsed-function.js';
import { readSnippet } from './transforms/snippet.js';

export interface TransformedPair {
  before: string;
  after: string;
  /** The macros that were taken not to depend on what changed. */
  assumed: string[];
}

interface Version {
  code: string;
  name: string | undefined;
  assumed: string[];
}

const DEPENDS_ON_MACROS: readonly SingleTransform[] = ['rename-params', 'rename-function', 'move-body'];

/** Both functions, or the reason why neither. */
export async function transformPair(
  pair: FunctionPair,
  name: SingleTransform,
  choices: Choices,
): Promise<TransformedPair | string> {
  const before = await transformVersion(pair.before, pair, name, choices);
  if (typeof before === 'string') return before;
  const after = await transformVersion(pair.after, pair, name, choices, before.name);
  if (typeof after === 'string') return after;
  return { before: before.code, after: after.code, assumed: distinct([...before.assumed, ...after.assumed]) };
}

async function transformVersion(
  code: string,
  { language }: FunctionPair,
  transform: SingleTransform,
  choices: Choices,
  wanted?: string,
): Promise<Version | string> {
  const version = await readSnippet(code, language, (snippet) => transformSnippet(snippet, transform, choices, wanted));
  if (typeof version === 'string') return version;
  return (await stillParses(code, version.code, language)) ? version : 'would-not-parse';
}

function transformSnippet(
  snippet: Snippet,
  transform: SingleTransform,
  choices: Choices,
  wanted: string | undefined,
): Version | string {
  const { root, text, own, rules } = snippet;
  if (root.hasError) return 'does-not-parse';
  const node = chooseFunction(root, wanted);
  if (!node) return 'no-function';
  const fn = parseFunction(snippet, node, '');
  if (transform === 'rename-function' && isNamedElsewhere(fn)) return 'used-outside-the-function';
  const edits = TRANSFORMS[transform](fn, choices);
  if (typeof edits === 'string') return edits;
  const framed = edited(text, edits);
  const suffixLength = text.length - own.end;
  const assumed = rules.macros && DEPENDS_ON_MACROS.includes(transform) ? rules.macros.unseenIn(fn) : [];
  return { code: framed.slice(own.start, framed.length - suffixLength), name: fn.name?.text, assumed };
}

/** Of several functions in a row, the one with the wanted name, or else the longest. */
function chooseFunction(root: Node, wanted: string | undefined): Node | undefined {
  const longestFirst = definitionsIn(root).sort((a, b) => b.text.length - a.text.length);
  if (wanted === undefined) return longestFirst[0];
  return longestFirst.find((one) => nameNodeOf(one)?.text === wanted) ?? longestFirst[0];
}

function isNamedElsewhere({ text, node, name }: ParsedFunction): boolean {
  const elsewhere = `${text.slice(0, node.startIndex)} ${text.slice(node.endIndex)}`;
  return name !== null && elsewhere.split(/[^\w$]+/).includes(name.text);
}

async function stillParses(original: string, transformed: string, language: Language): Promise<boolean> {
  const syntax = await loadSyntax(language);
  const errors = syntax.read(transformed, errorsIn);
  if (errors === 0) return true;
  // It parses only with our help. Other tools, which read it bare, must not find it worse than before.
  if (errors > syntax.read(original, errorsIn)) return false;
  return readSnippet(transformed, language, ({ root }) => !root.hasError);
}

function errorsIn(root: Node): number {
  const broken = [root];
  for (const node of broken) for (const child of node.children) if (child?.hasError) broken.push(child);
  return countWhere(broken, ({ isError, isMissing }) => isError || isMissing);
}
