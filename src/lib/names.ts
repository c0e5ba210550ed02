import { InputError } from './errors.js';
import { truncateList } from './text.js';

const MAX_LISTED = 20;

/** The store's own spelling of a name that the user typed in any letter case, and with any kind of space or accent. */
export function findName(kind: string, typed: string, known: readonly string[]): string {
  if (known.includes(typed)) return typed;
  const [match, another] = known.filter((name) => asTyped(name) === asTyped(typed));
  if (match !== undefined && another === undefined) return match;
  const listed = known.length === 0 ? 'none' : truncateList(known, MAX_LISTED).join(', ');
  throw new InputError(`the store has no ${kind} ${JSON.stringify(typed)}; it has ${listed}`);
}

function asTyped(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}
