import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { isCFamily } from '../../languages/index.js';
import { edited } from '../../languages/syntax/edits.js';
import { nameNodeOf } from '../../languages/syntax/functions.js';
import { loadSyntax, type Node } from '../../languages/syntax/parser.js';
import { countWhere, distinct } from '../../lib/groups.js';
import { TRANSFORMS } from './transforms/index.js';
import { unseenMacros } from './transforms/macros.js';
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

/** Of several functions in a row, the one with the wanted name, or else the longest. */
async function transformVersion(
  code: string,
  { language }: FunctionPair,
  transform: SingleTransform,
  choices: Choices,
  wanted?: string,
): Promise<Version | string> {
  const version = await readSnippet(code, language, (snippet): Version | string => {
    const { root, text, own } = snippet;
    if (root.hasError) return 'does-not-parse';
    const all = definitionsIn(root).sort((a, b) => b.text.length - a.text.length);
    const node = all.find((one) => wanted !== undefined && nameNodeOf(one)?.text === wanted) ?? all[0];
    if (!node) return 'no-function';
    const fn = parseFunction(snippet, node, '');
    const name = fn.name?.text;
    const elsewhere = `${text.slice(0, node.startIndex)} ${text.slice(node.endIndex)}`.split(/[^\w$]+/);
    if (transform === 'rename-function' && elsewhere.includes(name ?? ' ')) return 'used-outside-the-function';
    const edits = TRANSFORMS[transform](fn, choices);
    if (typeof edits === 'string') return edits;
    const result = edited(text, edits);
    const isAtRisk = isCFamily(language) && DEPENDS_ON_MACROS.includes(transform);
    const assumed = isAtRisk ? unseenMacros(fn.body.text, fn.macros) : [];
    return { code: result.slice(own.start, result.length - (text.length - own.end)), name, assumed };
  });
  if (typeof version === 'string') return version;
  const syntax = await loadSyntax(language);
  const errors = syntax.read(version.code, errorsIn);
  if (errors === 0) return version;
  // It parses only with our help. Other tools, which read it bare, must not find it worse than before.
  const isWorse = errors > syntax.read(code, errorsIn);
  return isWorse || (await readSnippet(version.code, language, ({ root }) => root.hasError))
    ? 'would-not-parse'
    : version;
}

function errorsIn(root: Node): number {
  const broken = [root];
  for (const node of broken) for (const child of node.children) if (child?.hasError) broken.push(child);
  return countWhere(broken, ({ isError, isMissing }) => isError || isMissing);
}
