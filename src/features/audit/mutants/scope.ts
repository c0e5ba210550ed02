// Which code gets mutated: what the fix adds, and the rest of the functions that it touches.
import type { Language } from '../../../languages/language.js';
import { holds } from '../../../languages/syntax/function-info.js';
import type { Span } from '../../../languages/syntax/functions.js';
import { tokenizeCode } from '../../../languages/syntax/lexer.js';
import { distinct, groupBy } from '../../../lib/groups.js';
import type { EditableFunction, FixedFile, ParsedFix, ParsedSource } from '../parsed-fix.js';
import type { Mutation } from './operators.js';

export interface Scope {
  source: ParsedSource;
  language: Language;
  functions: EditableFunction[];
  hunks: Span[];
}

export function scopesOf({ files, targets }: ParsedFix): Scope[] {
  const scopes = files.flatMap(scopeOfFile);
  if (scopes.some(({ functions }) => functions.length > 0)) return scopes;
  // The fix changes only constants, so the functions that use them stand in.
  const users = groupBy(
    targets.flatMap(({ fixed }) => fixed ?? []),
    ({ source }) => source,
  );
  const ofUsers = [...users].map(([source, sites]): Scope => {
    const functions = sites.map(({ fn }) => fn);
    return { source, language: (functions[0] as EditableFunction).language, functions, hunks: [] };
  });
  return [...scopes, ...ofUsers];
}

export function isInScope({ kind, subject }: Mutation, { source, functions, hunks }: Scope): boolean {
  const owner = ownerAt(source, subject.start);
  if (owner && holds(owner.body, subject)) return functions.includes(owner);
  if (kind === 'drop-statement') return hunks.some((hunk) => holds(hunk, subject));
  return hunks.some((hunk) => hunk.start < subject.end && subject.start < hunk.end);
}

function scopeOfFile({ after: source, language, hunks }: FixedFile): Scope[] {
  if (!language) return [];
  const spans = hunks.map(({ after }) => after);
  const starts = tokenizeCode(source.text, language).map(({ start }) => start);
  const places = spans.flatMap((span) => {
    const added = starts.filter((start) => span.start <= start && start < span.end);
    // A removal at the end of an indented body lies just past it.
    return added.length > 0 ? added : [starts.findLast((start) => start < span.start) ?? 0];
  });
  return [{ source, language, hunks: spans, functions: distinct(places.flatMap((at) => ownerAt(source, at) ?? [])) }];
}

/** A callback belongs to the named function around it. A named function inside another is one of its own. */
function ownerAt({ functions }: ParsedSource, at: number): EditableFunction | undefined {
  const around = functions.filter(({ outer }) => outer.start <= at && at < outer.end);
  return around.findLast(({ name }) => name !== '') ?? around.at(-1);
}
