import { languageInProject } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { type FunctionSpan, functionsIn } from '../../languages/syntax/functions.js';
import { loadSyntax, type Syntax } from '../../languages/syntax/parser.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { groupBy } from '../../lib/groups.js';

/** A function of the vulnerable code. `after` is there when the changes rewrite it. */
export interface SourceFunction extends FunctionSpan {
  file: string;
  language: Language;
  before: string;
  after?: string;
  /** Its text after the changes, whatever they do. Empty when they remove it. */
  now: string;
}

/** Every function of the files that the changes edit. Of nested ones, `after` goes to the smallest that holds the change. */
export async function functionsTouchedBy(
  changes: readonly FileChange[],
  caseLanguage: Language,
): Promise<SourceFunction[]> {
  const all: SourceFunction[] = [];
  for (const { path: file, before, after } of changes) {
    const language = languageInProject(file, caseLanguage);
    if (!before || !after || !language) continue;
    const syntax = await loadSyntax(language);
    const pairs = pairFunctions(syntax, before.content.toString(), after.content.toString(), { file, language });
    const changed = changedInThemselves(pairs.filter(({ after }) => after !== undefined));
    const outermost = outermostOf(changed);
    all.push(...pairs.map((pair) => (outermost.includes(pair) ? pair : { ...pair, after: undefined })));
  }
  return all;
}

/** Each function of the old text, with what became of it in the new one. */
function pairFunctions(
  syntax: Syntax,
  oldText: string,
  newText: string,
  origin: Pick<SourceFunction, 'file' | 'language'>,
): SourceFunction[] {
  const unpaired = groupBy(functionsIn(syntax, newText), ({ path }) => path);
  return functionsIn(syntax, oldText).map((span) => {
    const before = wholeLines(oldText, span);
    // Overloads share a path. One that is still there word for word is unchanged; the others pair up in order.
    const overloads = unpaired.get(span.path) ?? [];
    const unchanged = overloads.findIndex((overload) => isSameText(wholeLines(newText, overload), before));
    const [partner] = overloads.splice(Math.max(0, unchanged), 1);
    const now = partner ? wholeLines(newText, partner) : '';
    const pair: SourceFunction = { ...span, ...origin, before, now };
    if (partner && unchanged < 0) pair.after = now;
    return pair;
  });
}

const holds = (outer: FunctionSpan, inner: FunctionSpan): boolean =>
  inner !== outer && inner.start >= outer.start && inner.end <= outer.end;

function outermostOf(functions: readonly SourceFunction[]): SourceFunction[] {
  return functions.filter((one) => !functions.some((other) => holds(other, one)));
}

/** Without those that differ only because a function inside them does. */
function changedInThemselves(changed: readonly SourceFunction[]): SourceFunction[] {
  return changed.filter((outer) => {
    const inner = outermostOf(changed.filter((other) => holds(outer, other)));
    const expected = inner.reduce((text, { before, now }) => text.replace(before, () => now), outer.before);
    return !isSameText(outer.now, expected);
  });
}

/** A fixed release may have been packed with other line endings. */
function isSameText(a: string, b: string): boolean {
  return a.replaceAll('\r\n', '\n') === b.replaceAll('\r\n', '\n');
}

/** With the indentation of its first line. */
function wholeLines(text: string, { outer }: FunctionSpan): string {
  return indentationBefore(text, outer.start) + text.slice(outer.start, outer.end);
}

export function indentationBefore(text: string, offset: number): string {
  const start = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  return /^[ \t]*$/.test(start) ? start : '';
}
