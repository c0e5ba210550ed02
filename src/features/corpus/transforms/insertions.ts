import type { TextEdit } from '../../../languages/syntax/edits.js';
import type { ParsedFunction } from '../../../languages/transform-rules.js';
import type { Transform } from './parsed-function.js';
import { asStatement, insertAtStart, insertBefore } from './placement.js';

const MAX_BORROWED_LINES = 20;
/** What could join the next line to a comment, or end it: a last backslash, a Unicode escape, a trigraph, a null. */
const UNSAFE_IN_COMMENT = /\\(?=u|\s*$)|\?\?\/|\0/gm;

export const addDeadCode: Transform = (fn, { nameFor }) => insertAtStart(fn, fn.rules.deadCode(nameFor('dead code')));

export const addComment: Transform = (fn, { nameFor }) => {
  const words = ['first', 'second', 'third'].map((key) => nameFor(`${key} word`));
  return insertComment(fn, words.join(' '));
};

export const addTrainingComment: Transform = (fn, { borrowed }) => {
  if (borrowed === undefined) return 'no-training-code';
  const lines = borrowed.split(/\r\n|[\r\n\u2028\u2029]/).filter((line) => line.trim() !== '');
  return insertComment(fn, lines.slice(0, MAX_BORROWED_LINES).join('\n'));
};

export const addVoidCall: Transform = (fn, { nameFor }) => {
  const name = nameFor('void function');
  const runsAtCompileTime = /\b(constexpr|consteval|const [^(]*fn)\b/.test(fn.head);
  if (runsAtCompileTime || fn.mentions(/^(locals|vars)$/)) return 'evaluated-specially';
  const definition = fn.rules.emptyFunction(name, fn);
  const call = asStatement(fn, `${name}()`);
  if (fn.rules.nestsFunctions) return insertAtStart(fn, `${definition}\n${call}`);
  const defining = insertBefore(fn, definition);
  if (typeof defining === 'string') return defining;
  const calling = insertAtStart(fn, call);
  if (typeof calling === 'string') return calling;
  return [...defining, ...calling];
};

function insertComment(fn: ParsedFunction, words: string): TextEdit[] | string {
  return insertAtStart(fn, fn.rules.comment(words.replace(UNSAFE_IN_COMMENT, ' ')));
}
