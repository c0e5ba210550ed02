// VulRepair's output: each change is `<S2SV_ModStart>`, three tokens that find the place, and the new tokens. If it
// replaces anything, `<S2SV_ModEnd>` and the three tokens after the replaced ones follow.
const START = '<S2SV_ModStart>';
const END = '<S2SV_ModEnd>';
const NOTHING = '<S2SV_null>';
const BLANK = '<S2SV_blank>';
const CONTEXT = 3;

export function isTokenDiff(text: string): boolean {
  return text.trimStart().startsWith(START);
}

export function plainTokens(tokens: readonly string[]): string {
  return tokens.join(' ').replaceAll(BLANK, ' ');
}

export function diffTokens(texts: readonly string[]): string[] {
  return texts.map((text) => text.replace(/\s/g, BLANK));
}

/** Undefined when a context is not there. Where one occurs more than once, the first is taken and that is said. */
export function applyTokenDiff(
  source: readonly string[],
  diff: string,
): { tokens: string[]; isAmbiguous: boolean } | undefined {
  const padding = Array<string>(CONTEXT).fill(NOTHING);
  const padded = [...padding, ...source, ...padding];
  const placesOf = (context: readonly string[], from: number): number[] =>
    [...padded.keys()].filter((at) => at >= from && context.every((token, offset) => padded[at + offset] === token));
  const parts: string[][] = [];
  let copied = 0;
  let isAmbiguous = false;
  for (const { before, inserted, after } of changesIn(diff)) {
    const starts = placesOf(before, Math.max(0, copied - CONTEXT)).filter((at) => at <= source.length);
    if (starts[0] === undefined || before.length < CONTEXT) return undefined;
    const start = starts[0] + before.length;
    // An end marker with no tokens after it means the end of the function.
    const closing = after?.length === 0 ? padding : after;
    const ends = closing ? placesOf(closing, start) : [start];
    if (ends[0] === undefined) return undefined;
    isAmbiguous ||= starts.length > 1 || ends.length > 1;
    parts.push(padded.slice(copied, start), inserted);
    copied = ends[0];
  }
  return { tokens: [...parts, padded.slice(copied)].flat().filter((token) => token !== NOTHING), isAmbiguous };
}

/** Whether two diffs put in the same tokens, wherever they put them. Text without markers is those tokens alone. */
export function matchesContextFree(a: string, b: string): boolean {
  const inserted = (diff: string): string =>
    plainTokens(isTokenDiff(diff) ? changesIn(diff).flatMap((change) => change.inserted) : [diff]).replace(/\s+/g, '');
  return inserted(a) === inserted(b);
}

function changesIn(diff: string): { before: string[]; inserted: string[]; after?: string[] }[] {
  return diff
    .split(START)
    .slice(1)
    .map((change) => {
      const [head = [], after] = change.split(END).map((part) => part.split(/\s+/).filter(Boolean));
      return { before: head.slice(0, CONTEXT), inserted: head.slice(CONTEXT), after };
    });
}
