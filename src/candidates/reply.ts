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

/** The code in a model's reply. Of several blocks it takes the last that defines one of `names`: earlier ones are drafts. */
export function extractCode(
  reply: string,
  { names = [], hasBraces = true }: { names?: readonly string[]; hasBraces?: boolean } = {},
): ExtractedCode {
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
  const defining = code.findLast(({ defined }) => own.some((name) => defined.has(name)));
  // A name that was guessed from a function's text may be that of its decorator.
  const decorated = code.findLast(
    ({ body, defined }) => defined.size > 0 && decoratorsIn(body).some((name) => own.includes(name)),
  );
  const longest = code.toSorted((a, b) => a.body.length - b.body.length).at(-1);
  // A fence inside the function's own comment or string is no wrapping.
  const inLead = definedNames(answer.slice(0, answer.search(/^[ \t]*(```|~~~)/m)));
  const isBare = !defining && own.some((name) => inLead.has(name));
  const block = isBare ? undefined : (defining ?? decorated ?? longest);
  const text = block ? block.body.replace(/\r?\n$/, '') : withoutProse(answer);
  const isOpen = hasBraces && openBraces(text) > 0;
  return {
    code: text,
    wasWrapped: text !== reply,
    isTruncated: isOpen || block?.isClosed === false || (isReasoning && answer.trim() === ''),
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
