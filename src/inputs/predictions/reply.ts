import { definedNames, LITERALS_AND_COMMENTS } from './definitions.js';

export interface ExtractedCode {
  code: string;
  /** It stood in a fence, or among prose or reasoning. */
  wasWrapped: boolean;
  /** The reply breaks off inside a fence, inside its reasoning, or with a brace open. */
  isTruncated: boolean;
}

const REASONING = /<(think|thinking|reasoning)>[\s\S]*?(?:<\/\1>|$)/gi;
const FENCE = /^[ \t]*(`{3,}|~{3,})[ \t]*([\w+#.-]*)[^\n`]*\n([\s\S]*?)(?:^[ \t]*\1[`~]*[ \t]*\r?$|(?![\s\S]))/gm;
const NOT_CODE = /^(text|txt|console|bash|sh|shell|diff|json|log|output)$/i;
/** Words and spaces, with none of the marks that a line of code has. */
const SENTENCE = /^(?:[*#]+ ?)?[A-Z][a-z']*[,!]?(?: [^\s{};=]+){2,}[.:!*]\s*$|^\*\*.*\*\*:?\s*$/;

interface Wanted {
  names?: readonly string[];
  hasBraces?: boolean;
}

/** The code in a model's reply, as one text. */
export function extractCode(reply: string, wanted: Wanted = {}): ExtractedCode {
  const { blocks, ...remarks } = extractBlocks(reply, wanted);
  return { code: blocks.join('\n\n'), ...remarks };
}

/** Of several blocks it takes, for each of `names`, the last that defines it: earlier ones are drafts. */
export function extractBlocks(
  reply: string,
  { names = [], hasBraces = true }: Wanted,
): Omit<ExtractedCode, 'code'> & { blocks: string[] } {
  const isReasoning = /^\s*<(think|thinking|reasoning)>/i.test(reply);
  const answer = isReasoning ? reply.replace(REASONING, '') : reply.replace(/^[\s\S]*?^<\/think>$/m, '');
  const blocks = [...answer.matchAll(FENCE)].map(([whole, marker = '', tag = '', body = '']) => ({
    body,
    tag,
    isClosed: whole.trimEnd().endsWith(marker) && !body.trimEnd().endsWith(marker),
  }));
  const code = blocks
    .filter(({ tag, body }) => !NOT_CODE.test(tag) && body.trim() !== '')
    .map((block) => ({ ...block, defined: definedNames(block.body) }));
  const own = names.map((name) => name.replace(/^~/, ''));
  const lasts = own.map((name) => code.findLast(({ defined }) => defined.has(name)));
  const defining = code.filter((block) => lasts.includes(block));
  // A name that was guessed from a function's text may be that of its decorator.
  const decorated = code.findLast(
    ({ body, defined }) => defined.size > 0 && decoratorsIn(body).some((name) => own.includes(name)),
  );
  const longest = code.toSorted((a, b) => a.body.length - b.body.length).at(-1);
  // A fence inside the function's own comment or string is no wrapping.
  const inLead = definedNames(answer.slice(0, answer.search(/^[ \t]*(```|~~~)/m)));
  const fallback = own.some((name) => inLead.has(name)) ? undefined : (decorated ?? longest);
  const chosen = defining.length > 0 || !fallback ? defining : [fallback];
  const texts = chosen.length > 0 ? chosen.map(({ body }) => body.replace(/\r?\n$/, '')) : [withoutProse(answer)];
  const isOpen = hasBraces && texts.some((text) => openBraces(text) > 0);
  return {
    blocks: texts,
    wasWrapped: texts[0] !== reply,
    isTruncated: isOpen || chosen.some(({ isClosed }) => !isClosed) || (isReasoning && answer.trim() === ''),
  };
}

function decoratorsIn(code: string): string[] {
  return code.match(/^[ \t]*(@|#\[)[\w.]+/gm)?.flatMap((line) => line.match(/\w+/g) ?? []) ?? [];
}

function withoutProse(text: string): string {
  const lines = text.split('\n');
  const isCode = (line: string): boolean => line.trim() !== '' && !SENTENCE.test(line);
  const first = lines.findIndex(isCode);
  // Prose after the code is set off by a blank line.
  const end = lines.findIndex(
    (line, index) => index > first && SENTENCE.test(line) && lines[index - 1]?.trim() === '' && !line.startsWith('#'),
  );
  const hasLead = lines.slice(0, Math.max(0, first)).some((line) => line.trim() !== '' && !line.startsWith('#'));
  const isInside =
    end >= 0 && (openBraces(lines.slice(0, end).join('\n')) > 0 || /("""|\*\/)/.test(lines.slice(end).join('\n')));
  if (first < 0 || (!hasLead && (end < 0 || isInside))) return text;
  return lines
    .slice(hasLead ? first : 0, end < 0 || isInside ? undefined : end)
    .join('\n')
    .trimEnd();
}

function openBraces(code: string): number {
  const bare = code.replace(LITERALS_AND_COMMENTS, '');
  return bare.split('{').length - bare.split('}').length;
}
