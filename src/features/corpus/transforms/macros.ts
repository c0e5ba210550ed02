import { findClosingBracket, type Token, tokenizeCode } from '../../../languages/syntax/lexer.js';
import { groupBy } from '../../../lib/groups.js';

export interface Macro {
  name: string;
  /** The words of its body that are not its parameters. */
  free: string[];
  /** It quotes or pastes an argument, or takes one for a field's name. */
  readsSpelling: boolean;
}

export const MACRO_NAME = /^_*[A-Z][A-Z\d_]+$/;
const DEFINITION = /^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)]*\))?((?:.*\\\r?\n)*.*)/gm;

/** Widely used macros that reach for a variable of the function that calls them. */
const KNOWN: readonly [RegExp, string[]][] = [
  [/^ND_[A-Z]/, ['ndo']],
  [/^Throw\w*Exception$/, ['image', 'image_info', 'exception']],
  [/^(RETURN|RETVAL)_[A-Z]|^ZEND_[A-Z]/, ['return_value', 'execute_data']],
  [/^(READ|WRITE|RESERVE)(_BUF|_SPACE|32|64)$|^DECODE_(HEAD|TAIL)$/, ['argp', 'resp', 'xdr']],
  [/^(ERREXIT|WARNMS|TRACEMS)\w*$|^INPUT_[A-Z]/, ['cinfo']],
  [/^(FT_(NEW|ALLOC|REALLOC|FREE|READ|FRAME|STREAM|GET|RENEW|QALLOC)\w*)$/, ['memory', 'stream']],
  [/^(MALLOC|REALLOC|FREE|XML_T)$/, ['parser']],
];
/** Macros in lower case that take a field's name after their first argument. */
const TAKES_A_FIELD = /(^|_)entry(_|$)|^container_of|offsetof|^sizeof_field$|^(S?LIST|S?TAILQ|SIMPLEQ)_/;

/** `text` may define a name more than once, under different conditions. */
export function macrosReachedBy(words: readonly string[], text: string): Macro[] {
  const defined = groupBy(text.matchAll(DEFINITION), ([, name]) => name);
  const names = new Set(words);
  const macros = [] as Macro[];
  for (const name of names) {
    for (const [, , parameters = '', body = ''] of defined.get(name) ?? []) {
      const own: string[] = parameters.match(/\w+/g) ?? [];
      const tokens = tokenizeCode(body, 'c');
      const isField = (at: number): boolean => /^(\.|->)$/.test(tokens[at - 1]?.text ?? '');
      const free = tokens.flatMap(({ text, kind }, at) =>
        kind === 'word' && !own.includes(text) && !isField(at) ? text : [],
      );
      const readsSpelling = tokens.some(({ text }, at) => text === '#' || (own.includes(text) && isField(at)));
      macros.push({ name, free, readsSpelling });
      for (const word of free) names.add(word);
    }
    const known = defined.has(name) ? undefined : KNOWN.find(([pattern]) => pattern.test(name));
    if (known) macros.push({ name, free: known[1], readsSpelling: false });
  }
  return macros;
}

/** Whether a macro may depend on how this name is spelt. */
export function macroNeeds(name: string, code: string, macros: readonly Macro[]): boolean {
  if (macros.some((macro) => macro.name === name || macro.free.includes(name))) return true;
  const tokens = tokenizeCode(code, 'c');
  const isAlsoField = tokens.some(({ text }, at) => text === name && /^(\.|->)$/.test(tokens[at - 1]?.text ?? ''));
  const anyReadsSpelling = macros.some(({ readsSpelling }) => readsSpelling);
  return callsIn(tokens).some(({ callee, inner }) => {
    const isBare = (at: number): boolean =>
      at > 0 && [inner[at - 1], inner[at + 1]].every((mark) => (mark?.text ?? ',') === ',');
    if (macros.some((macro) => macro.name === callee))
      return anyReadsSpelling && inner.some(({ text }) => text === name);
    const isGiven = inner.some(({ text }, at) => text === name && isBare(at));
    return isGiven && (TAKES_A_FIELD.test(callee) || (isAlsoField && MACRO_NAME.test(callee)));
  });
}

/** What looks like a macro, is called or stands as a statement, and has no definition in sight. */
export function unseenMacros(code: string, macros: readonly Macro[]): string[] {
  const tokens = tokenizeCode(code, 'c');
  const isUsed = (at: number): boolean =>
    tokens[at + 1]?.text === '(' || (tokens[at + 1]?.text === ';' && /^[;{})]$/.test(tokens[at - 1]?.text ?? ''));
  return tokens
    .filter(({ text }, at) => MACRO_NAME.test(text) && isUsed(at) && !macros.some(({ name }) => name === text))
    .map(({ text }) => text);
}

function callsIn(tokens: readonly Token[]): { callee: string; inner: Token[] }[] {
  return tokens.flatMap(({ text, kind }, at) =>
    kind === 'word' && tokens[at + 1]?.text === '('
      ? { callee: text, inner: tokens.slice(at + 2, findClosingBracket(tokens, at + 1)) }
      : [],
  );
}
