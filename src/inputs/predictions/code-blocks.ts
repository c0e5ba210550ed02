// Finds the fenced blocks of a reply that hold its answer, among drafts, quotations and examples.
import type { Language } from '../../languages/language.js';
import { followsMemberAccess, textAt, tokenizeCode } from '../../languages/syntax/lexer.js';
import { countWhere } from '../../lib/groups.js';
import { definedNames } from './definitions.js';
import { findQuotations, isPartial, type Original } from './quotations.js';
import { reindent } from './replacements.js';

/** The look-aheads end each part of the first line, so that a long one is not tried in every way. */
const FENCE =
  /^[ \t]*(`{3,}|~{3,}(?!~))[ \t]*(?![ \t])([\w+#.-]*)(?![\w+#.-])[^\n`]*\n([\s\S]*?)(?:^[ \t]*\1[`~]*[ \t]*\r?$|(?![\s\S]))/gm;
const NOT_CODE = /^(text|txt|console|bash|sh|shell|diff|json|log|output)$/i;
/** Each is compared with the others, and a model that is caught in a loop writes thousands. */
const MOST_BLOCKS = 200;

interface CodeBlock {
  body: string;
  isClosed: boolean;
  /** How many functions of each name it defines. */
  defined: ReadonlyMap<string, number>;
}

function findCodeBlocks(answer: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  for (const [whole, marker = '', tag = '', body = ''] of answer.matchAll(FENCE)) {
    if (NOT_CODE.test(tag) || body.trim() === '') continue;
    const isClosed = whole.trimEnd().endsWith(marker) && !body.trimEnd().endsWith(marker);
    blocks.push({ body, isClosed, defined: definedNames(body) });
  }
  return blocks;
}

/** None if the answer's code stands outside fences. */
export function chooseBlocks(answer: string, names: readonly string[], original?: Original): CodeBlock[] {
  const blocks = findCodeBlocks(answer);
  const wanted = names.map((name) => name.replace(/^~/, ''));
  const definitions = blocks.filter(({ defined }) => defined.size > 0).slice(-MOST_BLOCKS);
  const defining = findLastDefinitions(definitions, wanted, original);
  if (defining.length > 0) return original ? withHelpers(defining, definitions, original) : defining;

  // A fence inside the function's own comment or string is no wrapping.
  const definedBeforeFence = definedNames(answer.slice(0, answer.search(/^[ \t]*(```|~~~)/m)));
  if (wanted.some((name) => definedBeforeFence.has(name))) return [];

  // A name that was guessed from a function's text may be that of its decorator.
  const decorated = blocks.findLast(
    ({ body, defined }) => defined.size > 0 && decoratorsIn(body).some((name) => wanted.includes(name)),
  );
  if (decorated) return [decorated];

  const byLength = blocks.toSorted((a, b) => a.body.length - b.body.length);
  return byLength.slice(-1);
}

/** Earlier ones are drafts. A quotation counts only for a name that no other block defines. */
function findLastDefinitions(
  blocks: readonly CodeBlock[],
  wanted: readonly string[],
  original?: Original,
): CodeBlock[] {
  const bodies = blocks.map(({ body }) => body);
  const quotations = original && blocks.length > 1 ? findQuotations(bodies, original) : [];
  const answers = blocks.filter((_block, index) => !quotations[index]);
  const inOriginal = definedNames(original?.functions.join('\n\n') ?? '');
  const last = wanted.flatMap((name) => {
    const defines = ({ defined }: CodeBlock): boolean => defined.has(name);
    if (!answers.some(defines)) return blocks.findLast(defines) ?? [];
    const asWanted = countWhere(wanted, (other) => other === name);
    // A wanted function may hold a nested one with the name of another.
    let missing = Math.max(asWanted, inOriginal.get(name) ?? 0);
    return answers.toReversed().filter(({ defined }) => {
      const isNeeded = missing > 0 && defined.has(name);
      missing -= defined.get(name) ?? 0;
      return isNeeded;
    });
  });
  return blocks.filter((block) => last.includes(block));
}

/** Puts above each chosen block the blocks that define a function which it calls, and which its file never mentions. */
function withHelpers(chosen: readonly CodeBlock[], blocks: readonly CodeBlock[], original: Original): CodeBlock[] {
  const { files, language } = original;
  const others = blocks.filter(
    (block) => !chosen.includes(block) && block.isClosed && !isPartial(block.body, language),
  );
  if (others.length === 0) return [...chosen];

  const words = files.join('\n').match(/[\p{L}\p{N}_$]+/gu) ?? [];
  const known = new Set([...words, ...chosen.flatMap(({ defined }) => [...defined.keys()])]);
  const helpersOf = (code: string): string[] =>
    calledNames(code, language).flatMap((name) => {
      const helper = known.has(name) ? undefined : others.findLast(({ defined }) => defined.has(name));
      const names = [...(helper?.defined.keys() ?? [])];
      // A block that also defines a known function is a draft.
      if (!helper || names.some((one) => known.has(one))) return [];
      for (const one of names) known.add(one);
      return [...helpersOf(helper.body), helper.body];
    });
  return chosen.map((block) => {
    const margin = /^[ \t]*(?=\S)/m.exec(block.body)?.[0] ?? '';
    const helpers = helpersOf(block.body).map((helper) => margin + reindent(helper, margin));
    return { ...block, body: [...helpers, block.body].join('\n') };
  });
}

/** Also those that are handed over alone, as in `map(quote)`, and no method of another object. */
function calledNames(code: string, language: Language): string[] {
  const tokens = tokenizeCode(code, language);
  return tokens.flatMap(({ kind, text }, at) => {
    const before = textAt(tokens, at - 1);
    const after = textAt(tokens, at + 1);
    const isCalled = after === '(' || (before === '(' && after === ')');
    const isOfAnother = followsMemberAccess(tokens, at) && !['self', 'this', 'cls'].includes(textAt(tokens, at - 2));
    return kind === 'word' && isCalled && !isOfAnother ? [text] : [];
  });
}

function decoratorsIn(code: string): string[] {
  return code.match(/^[ \t]*(@|#\[)[\w.]+/gm)?.flatMap((line) => line.match(/\w+/g) ?? []) ?? [];
}
