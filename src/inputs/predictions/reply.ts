import { chooseBlocks } from './code-blocks.js';
import { openBraces } from './definitions.js';
import type { Original } from './quotations.js';

export interface ExtractedCode {
  code: string;
  /** It stood in a fence, or among prose or reasoning. */
  wasWrapped: boolean;
  /** The reply breaks off inside a fence, inside its reasoning, or with a brace open. */
  isTruncated: boolean;
}

export const MAX_REPLY_CHARACTERS = 1_000_000;

const REASONING = /<(think|thinking|reasoning)>[\s\S]*?(?:<\/\1>|$)/gi;
/** Some models' templates open the reasoning themselves. Its end may follow a sentence, but no comment or string. */
const UP_TO_END_OF_REASONING = /(?<![\s\S])[\s\S]*?(?:^<\/think>|[.!?]<\/think>(?=$|```))/m;
/** Words and spaces, with none of the marks that a line of code has. */
const SENTENCE = /^(?:[*#]+ ?)?[A-Z][a-z']*[,!]?(?: [^\s{};=]+){2,}[.:!*]\s*$|^\*\*.*\*\*:?\s*$/;

interface Wanted {
  names?: readonly string[];
  hasBraces?: boolean;
  original?: Original;
}

/** The code in a model's reply, as one text. */
export function extractCode(reply: string, wanted: Wanted = {}): ExtractedCode {
  const { blocks, ...remarks } = extractBlocks(reply, wanted);
  return { code: blocks.join('\n\n'), ...remarks };
}

/** `names` has a name once for each wanted function that bears it. */
export function extractBlocks(
  reply: string,
  { names = [], hasBraces = true, original }: Wanted,
): Omit<ExtractedCode, 'code'> & { blocks: string[] } {
  const isReasoning = /^\s*<(think|thinking|reasoning)>/i.test(reply);
  const answer = isReasoning ? reply.replace(REASONING, '') : reply.replace(UP_TO_END_OF_REASONING, '');
  const chosen = chooseBlocks(answer, names, original);
  const texts = chosen.length > 0 ? chosen.map(({ body }) => body.replace(/\r?\n$/, '')) : [withoutProse(answer)];

  const endsInBraces = hasBraces && texts.some((text) => openBraces(text) > 0);
  const endsInFence = chosen.some(({ isClosed }) => !isClosed);
  const endsInReasoning = isReasoning && answer.trim() === '';
  return {
    blocks: texts,
    wasWrapped: texts[0] !== reply,
    isTruncated: endsInBraces || endsInFence || endsInReasoning,
  };
}

function withoutProse(text: string): string {
  const lines = text.split('\n');
  const firstCode = lines.findIndex((line) => line.trim() !== '' && !SENTENCE.test(line));
  if (firstCode < 0) return text;

  const hasLeadingProse = lines.slice(0, firstCode).some((line) => line.trim() !== '' && !line.startsWith('#'));
  const end = findTrailingProse(lines, firstCode);
  if (!hasLeadingProse && end === undefined) return text;
  const start = hasLeadingProse ? firstCode : 0;
  return lines.slice(start, end).join('\n').trimEnd();
}

/** Prose after the code is set off by a blank line, and stands in no block, comment or docstring. */
function findTrailingProse(lines: readonly string[], firstCode: number): number | undefined {
  const start = lines.findIndex((line, index) => {
    if (index <= firstCode || line.startsWith('#')) return false;
    return SENTENCE.test(line) && lines[index - 1]?.trim() === '';
  });
  if (start < 0) return undefined;

  const isInBlock = openBraces(lines.slice(0, start).join('\n')) > 0;
  const isInComment = /("""|\*\/)/.test(lines.slice(start).join('\n'));
  return isInBlock || isInComment ? undefined : start;
}
