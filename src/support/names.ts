import { InputError } from './errors.js';

const MAX_LISTED = 20;

/** The store's own spelling of a name that the user typed in any letter case. */
export function findName(kind: string, typed: string, known: readonly string[]): string {
  if (known.includes(typed)) return typed;
  const [match, rival] = known.filter((name) => name.toLowerCase() === typed.toLowerCase());
  if (match !== undefined && rival === undefined) return match;
  const more = known.length > MAX_LISTED ? ` and ${known.length - MAX_LISTED} more` : '';
  const listed = known.length === 0 ? 'none' : known.slice(0, MAX_LISTED).join(', ') + more;
  throw new InputError(`the store has no ${kind} ${JSON.stringify(typed)}; it has ${listed}`);
}
