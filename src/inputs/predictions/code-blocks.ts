// Finds the fenced blocks of a reply that hold its answer, among drafts, quotations and examples.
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
  /** The names of the functions that it defines. */
  defined: ReadonlySet<string>;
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
  const last = wanted.flatMap((name) => {
    const defines = ({ defined }: CodeBlock): boolean => defined.has(name);
    if (!answers.some(defines)) return blocks.findLast(defines) ?? [];
    return answers.filter(defines).slice(-countWhere(wanted, (other) => other === name));
  });
  return blocks.filter((block) => last.includes(block));
}

/** Puts above each chosen block the blocks that define a function which it calls, and which the original does not. */
function withHelpers(chosen: readonly CodeBlock[], blocks: readonly CodeBlock[], original: Original): CodeBlock[] {
  const known = new Set([...wordsIn(original.text), ...chosen.flatMap(({ defined }) => [...defined])]);
  const whole = blocks.filter(({ body, isClosed }) => isClosed && !isPartial(body, original.language));
  const helpersOf = (code: string): string[] =>
    wordsIn(code).flatMap((word) => {
      const helper = known.has(word) ? undefined : whole.findLast(({ defined }) => defined.has(word));
      // A block that also defines a known function is a draft.
      if (!helper || [...helper.defined].some((name) => known.has(name))) return [];
      for (const name of helper.defined) known.add(name);
      return [...helpersOf(helper.body), helper.body];
    });
  return chosen.map((block) => {
    const indentation = /^[ \t]*(?=\S)/m.exec(block.body)?.[0] ?? '';
    const helpers = helpersOf(block.body).map((helper) => indentation + reindent(helper, indentation));
    return { ...block, body: [...helpers, block.body].join('\n') };
  });
}

function wordsIn(code: string): string[] {
  return [...new Set(code.match(/[\p{L}\p{N}_$]+/gu))];
}

function decoratorsIn(code: string): string[] {
  return code.match(/^[ \t]*(@|#\[)[\w.]+/gm)?.flatMap((line) => line.match(/\w+/g) ?? []) ?? [];
}
