import { findClosingBracket, type Token } from '../../../../languages/syntax/lexer.js';
import { isKeyword, QUALIFIERS, STATEMENT_WORDS, TAGS, TYPE_WORDS } from './words.js';

/** A function's tokens, without its directives. */
export interface TokenLayout {
  tokens: readonly Token[];
  text: string;
  /** The positions of the function's name, and of its opening brace. */
  nameAt: number;
  body: number;
}

/** A macro that takes something that is no expression, and gives a value. */
export const OPAQUE = Symbol('opaque');

const LOOP = /for_?each|_each|^for_|_for$|loop/i;
const ANNOTATION =
  /^(__(?![us]\d|[lb]e\d|w?sum|\w*_t$)[a-z_]+|_cleanup_\w+|\w+_restrict|asmlinkage|noinline|notrace|FAR|NEAR|IN|OUT|OPTIONAL|WINAPI|CALLBACK|TSRMLS_\w+|\w*UNUSED\w*|\w+_(API|EXPORT|CALL|CC|DC))$/;

/** What the name at this position must expand to, if no declaration could make the text parse. */
export function inferExpansion(layout: TokenLayout, at: number): string | typeof OPAQUE | undefined {
  const site = describeSite(layout, at);
  if (!site.isName(at)) return undefined;
  if (at <= layout.nameAt) return inHead(layout, site);
  const followsParameters = at < layout.body && at > findClosingBracket(layout.tokens, layout.nameAt + 1);
  const isOldStyle = layout.tokens.slice(0, layout.body).some(({ text }) => text === ';');
  if (followsParameters && !isOldStyle) return '';
  return (site.isCall ? asCall(layout, site) : asWord(layout, site)) ?? asStatement(layout, site);
}

interface MacroSite {
  at: number;
  /** The last token of the use: the name itself, or its closing bracket. */
  end: number;
  name: string;
  isCall: boolean;
  isUpperCase: boolean;
  startsStatement: boolean;
  word(at: number): string;
  isName(at: number): boolean;
  /** A name, a number or a part of a type. */
  isWord(at: number): boolean;
  endsLine: boolean;
}

function describeSite({ tokens, text, body }: TokenLayout, at: number): MacroSite {
  const word = (index: number): string => tokens[index]?.text ?? '';
  const isWord = (index: number): boolean => tokens[index]?.kind === 'word' && !STATEMENT_WORDS.has(word(index));
  const isCall = word(at + 1) === '(';
  const end = isCall ? findClosingBracket(tokens, at + 1) : at;
  return {
    at,
    end,
    name: word(at),
    isCall,
    word,
    isWord,
    isUpperCase: !/[a-z]/.test(word(at).replace(/^Py_/, '')),
    startsStatement: at > body && ['{', '}', ';', ')', ':', 'else'].includes(word(at - 1)),
    isName: (index) => isWord(index) && !/^\d/.test(word(index)) && !isKeyword(word(index)),
    endsLine: text.slice(tokens[end]?.start, tokens[end + 1]?.start).includes('\n'),
  };
}

/** A macro up to and including the function's name: `API(int) name(...)`, `static __init int name(...)`. */
function inHead({ nameAt }: TokenLayout, site: MacroSite): string | undefined {
  const { at, end, word, isName } = site;
  const others = [...Array(nameAt).keys()]
    .filter((index) => index < at || index > end)
    .filter((index) => !ANNOTATION.test(word(index)));
  const hasType = others.some((index) => isTypeKeyword(word(index)) || isName(index));
  if (at === nameAt) return asFunctionName(site, hasType);
  if (site.isCall) return hasType ? '' : 'long';

  const isInsideMacro = others.some((index) => index < at && word(index) === '(');
  if (TAGS.has(word(at - 1)) || isInsideMacro) return undefined;
  if (ANNOTATION.test(site.name) && hasType) return '';
  return isReturnType(site, others, nameAt) ? undefined : '';
}

/** `PHP_FUNCTION(name)`, `PREFIXED(name)(...)`. */
function asFunctionName({ end, word, isUpperCase }: MacroSite, hasType: boolean): string | undefined {
  if (word(end + 1) === '(') return 'defined_here';
  if (!isUpperCase) return undefined;
  return hasType ? 'defined_here()' : 'long defined_here()';
}

/** Of two names in the head, the later is the type, unless a star stands between them. */
function isReturnType({ at, word, isName }: MacroSite, others: readonly number[], nameAt: number): boolean {
  if (others.some((index) => isTypeKeyword(word(index)))) return false;
  const star = others.find((index) => word(index) === '*') ?? nameAt;
  if (at > star) return false;
  return !others.some((index) => isName(index) && index > at && index < star);
}

function isTypeKeyword(word: string): boolean {
  return TYPE_WORDS.has(word) || TAGS.has(word);
}

/** `"%" PRIu64`, `char __user *`. */
function asWord({ tokens }: TokenLayout, { at, name, word, isWord }: MacroSite): string | undefined {
  const isStringPrefix = /^(L|u8?|U)$/.test(name);
  if (tokens[at - 1]?.kind === 'string') return '""';
  if (tokens[at + 1]?.kind === 'string' && !isStringPrefix) return '""';

  if (!ANNOTATION.test(name) || TAGS.has(word(at - 1))) return undefined;
  const isSpare = isWord(at - 1) || isWord(at + 1) || [')', ']'].includes(word(at - 1));
  return isSpare ? '' : undefined;
}

/** `list_for_each(a, b) { }`, `STACK_OF(X509) *chain`, `container_of(p, struct s, f)`. */
function asCall(layout: TokenLayout, site: MacroSite): string | typeof OPAQUE | undefined {
  const { at, end, word } = site;
  if (isLoopHead(layout, site)) return 'for (;;)';
  if (isTypeMacro(site)) return 'long';
  if (word(at - 1) === 'case' || takesNoExpression(layout.tokens, at + 1, end)) return OPAQUE;
  return undefined;
}

function isLoopHead({ tokens }: TokenLayout, { end, name, word, startsStatement }: MacroSite): boolean {
  if (!startsStatement) return false;
  if (word(end + 1) === '{') return true;
  return LOOP.test(name) && tokens[end + 1]?.kind === 'word';
}

/** It follows a qualifier, or starts a statement and has a variable's name after it. */
function isTypeMacro({ at, end, word, isName, isUpperCase, startsStatement, endsLine }: MacroSite): boolean {
  if (!isUpperCase) return false;
  if (QUALIFIERS.has(word(at - 1))) return true;
  if (!startsStatement || endsLine) return false;
  return isName(word(end + 1) === '*' ? end + 2 : end + 1);
}

/** `Py_BEGIN_ALLOW_THREADS`, alone on its line. */
function asStatement({ tokens }: TokenLayout, site: MacroSite): string | undefined {
  const previous = site.word(site.at - 1);
  const next = site.word(site.end + 1);
  if (!site.startsStatement || !site.isUpperCase) return undefined;
  if ([')', ':'].includes(previous)) return undefined;
  if (next === '{') return '';
  if (!site.endsLine) return undefined;
  // Alone between two braces, it may be an initialiser's only item.
  if (next === '}') return previous === '{' ? undefined : '';
  return tokens[site.end + 1]?.kind === 'word' ? '' : undefined;
}

/** An argument that is a type, an operator or a statement. */
function takesNoExpression(tokens: readonly Token[], open: number, close: number): boolean {
  for (let at = open; at < close; at++) {
    const mark = tokens[at]?.text ?? '';
    if (at > open && '([{'.includes(mark)) {
      at = findClosingBracket(tokens, at);
      continue;
    }
    const endsPointerType = mark === '*' && endsArgument(tokens[at + 1]);
    if (endsPointerType) return true;
    const argumentFollows = at === open || mark === ',';
    if (argumentFollows && startsNoExpression(tokens, at + 1)) return true;
  }
  return false;
}

function startsNoExpression(tokens: readonly Token[], at: number): boolean {
  const first = tokens[at];
  if (!first) return false;
  if (first.text === '{') return true;
  const isBareOperator = first.kind === 'mark' && !'()'.includes(first.text) && endsArgument(tokens[at + 1]);
  if (isBareOperator) return true;
  return isKeyword(first.text) && !/sizeof|typeof|alignof/i.test(first.text);
}

function endsArgument(token: Token | undefined): boolean {
  return token?.text === ',' || token?.text === ')';
}
