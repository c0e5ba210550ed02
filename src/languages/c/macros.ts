import { groupBy } from '../../lib/groups.js';
import { findClosingBracket, followsMemberAccess, type Token, textAt, tokenizeCode } from '../syntax/lexer.js';
import type { Macro, MacroRules, ParsedFunction } from '../transform-rules.js';

const MACRO_NAME = /^_*[A-Z][A-Z\d_]+$/;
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
/** Macros that stand for an attribute or for nothing, and that no grammar knows. */
const ANNOTATIONS =
  /\b(__(user|iomem|init|exit|force|rcu|percpu|maybe_unused|always_unused|always_inline|cold|net_init)|asmlinkage|noinline|TSRMLS_[CD]C|G_GNUC_UNUSED|ATTRIBUTE_UNUSED|[A-Z]\w*Export|[A-Z_]+_API)\b/g;

export const C_MACROS: MacroRules = {
  headerFiles: /\.(h|hh|hpp|hxx|inc|def)$/,
  maskAnnotations: (code) => code.replace(ANNOTATIONS, (word) => ' '.repeat(word.length)),
  looksLikeMacro: (name) => MACRO_NAME.test(name),
  definesFunction: ({ name }) => MACRO_NAME.test(name?.text ?? ''),
  reachedBy,
  mayUseName,
  unseenIn,
};

/** A name may be defined more than once, under different conditions. */
function reachedBy(words: readonly string[], definitions: string): Macro[] {
  const defined = groupBy(definitions.matchAll(DEFINITION), ([, name]) => name);
  const names = new Set(words);
  const macros: Macro[] = [];
  for (const name of names) {
    const own = defined.get(name)?.map(parseDefinition);
    macros.push(...(own ?? knownMacros(name)));
    // The loop goes on to the names that are added here.
    for (const word of own?.flatMap(({ free }) => free) ?? []) names.add(word);
  }
  return macros;
}

function parseDefinition([, name = '', parameterList = '', body = '']: RegExpMatchArray): Macro {
  const parameters: string[] = parameterList.match(/\w+/g) ?? [];
  const tokens = tokenizeCode(body, 'c');
  const macro: Macro = { name, free: [], readsSpelling: false };
  for (const [at, { text, kind }] of tokens.entries()) {
    const isParameter = parameters.includes(text);
    const isField = followsMemberAccess(tokens, at);
    if (kind === 'word' && !isParameter && !isField) macro.free.push(text);
    if (text === '#' || (isParameter && isField)) macro.readsSpelling = true;
  }
  return macro;
}

function knownMacros(name: string): Macro[] {
  const known = KNOWN.find(([pattern]) => pattern.test(name));
  return known ? [{ name, free: known[1], readsSpelling: false }] : [];
}

function mayUseName(name: string, { body, macros }: ParsedFunction): boolean {
  if (macros.some((macro) => macro.name === name || macro.free.includes(name))) return true;
  const tokens = tokenizeCode(body.text, 'c');
  const isAlsoField = tokens.some(({ text }, at) => text === name && followsMemberAccess(tokens, at));
  const anyReadsSpelling = macros.some(({ readsSpelling }) => readsSpelling);
  return callsIn(tokens).some(({ callee, inner }) => {
    const isVisible = macros.some((macro) => macro.name === callee);
    if (isVisible) return anyReadsSpelling && inner.some(({ text }) => text === name);
    const mayTakeField = TAKES_A_FIELD.test(callee) || (isAlsoField && MACRO_NAME.test(callee));
    return mayTakeField && isLaterArgument(name, inner);
  });
}

/** Whether the name alone is one of these arguments, other than the first. */
function isLaterArgument(name: string, tokens: readonly Token[]): boolean {
  const endsArgument = (at: number): boolean => at === tokens.length - 1 || textAt(tokens, at + 1) === ',';
  return tokens.some(({ text }, at) => text === name && textAt(tokens, at - 1) === ',' && endsArgument(at));
}

function unseenIn({ body, macros }: ParsedFunction): string[] {
  const tokens = tokenizeCode(body.text, 'c');
  const isCalled = (at: number): boolean => textAt(tokens, at + 1) === '(';
  const isStatement = (at: number): boolean =>
    textAt(tokens, at + 1) === ';' && /^[;{})]$/.test(textAt(tokens, at - 1));
  return tokens
    .filter(({ text }, at) => MACRO_NAME.test(text) && (isCalled(at) || isStatement(at)))
    .map(({ text }) => text)
    .filter((text) => !macros.some(({ name }) => name === text));
}

function callsIn(tokens: readonly Token[]): { callee: string; inner: Token[] }[] {
  return tokens.flatMap(({ text, kind }, at) => {
    if (kind !== 'word' || textAt(tokens, at + 1) !== '(') return [];
    return { callee: text, inner: tokens.slice(at + 2, findClosingBracket(tokens, at + 1)) };
  });
}
