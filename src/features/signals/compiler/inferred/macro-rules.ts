import { findClosingBracket, type Token } from '../../../../languages/syntax/lexer.js';
import { isKeyword, QUALIFIERS, STATEMENT_WORDS, TAGS, TYPE_WORDS } from './words.js';

/** A function's tokens, without its directives. */
export interface Layout {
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
export function expansionAt(layout: Layout, at: number): string | typeof OPAQUE | undefined {
  const site = siteOf(layout, at);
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
  isShouted: boolean;
  startsStatement: boolean;
  word(at: number): string;
  isName(at: number): boolean;
  /** A name, a number or a part of a type. */
  isWord(at: number): boolean;
  endsLine: boolean;
}

function siteOf({ tokens, text, body }: Layout, at: number): MacroSite {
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
    isShouted: !/[a-z]/.test(word(at).replace(/^Py_/, '')),
    startsStatement: at > body && ['{', '}', ';', ')', ':', 'else'].includes(word(at - 1)),
    isName: (index) => isWord(index) && !/^\d/.test(word(index)) && !isKeyword(word(index)),
    endsLine: text.slice(tokens[end]?.start, tokens[end + 1]?.start).includes('\n'),
  };
}

/** `PHP_FUNCTION(name)`, `API(int) name(...)`, `static __init int name(...)`. */
function inHead({ nameAt }: Layout, { at, end, name, isCall, isShouted, word, isName }: MacroSite): string | undefined {
  const others = [...Array(nameAt).keys()].filter(
    (index) => (index < at || index > end) && !ANNOTATION.test(word(index)),
  );
  const hasType = others.some((index) => TYPE_WORDS.has(word(index)) || TAGS.has(word(index)) || isName(index));
  if (at === nameAt) {
    if (word(end + 1) === '(') return 'defined_here';
    return isShouted ? `${hasType ? '' : 'long '}defined_here()` : undefined;
  }
  if (isCall) return hasType ? '' : 'long';
  const isInsideMacro = others.some((index) => index < at && word(index) === '(');
  if (TAGS.has(word(at - 1)) || isInsideMacro) return undefined;
  // Of two names, the later is the type, unless a star stands between them.
  const star = others.find((index) => word(index) === '*') ?? nameAt;
  const yields = others.some(
    (index) => TYPE_WORDS.has(word(index)) || TAGS.has(word(index)) || (isName(index) && index > at && index < star),
  );
  return yields || at > star || (ANNOTATION.test(name) && hasType) ? '' : undefined;
}

/** `"%" PRIu64`, `char __user *`. */
function asWord({ tokens }: Layout, { at, name, word, isWord }: MacroSite): string | undefined {
  const isPrefix = /^(L|u8?|U)$/.test(name);
  if (tokens[at - 1]?.kind === 'string' || (tokens[at + 1]?.kind === 'string' && !isPrefix)) return '""';
  const isSpare = isWord(at - 1) || isWord(at + 1) || [')', ']'].includes(word(at - 1));
  return ANNOTATION.test(name) && isSpare && !TAGS.has(word(at - 1)) ? '' : undefined;
}

/** `list_for_each(a, b) { }`, `STACK_OF(X509) *chain`, `container_of(p, struct s, f)`. */
function asCall({ tokens }: Layout, site: MacroSite): string | typeof OPAQUE | undefined {
  const { at, end, name, word, isName, isShouted, startsStatement, endsLine } = site;
  if (startsStatement && (word(end + 1) === '{' || (LOOP.test(name) && tokens[end + 1]?.kind === 'word')))
    return 'for (;;)';
  const declares = !endsLine && (isName(end + 1) || (word(end + 1) === '*' && isName(end + 2)));
  if (isShouted && ((startsStatement && declares) || QUALIFIERS.has(word(at - 1)))) return 'long';
  return word(at - 1) === 'case' || takesNoExpression(tokens, at + 1, end) ? OPAQUE : undefined;
}

/** `Py_BEGIN_ALLOW_THREADS`, alone on its line. */
function asStatement(
  { tokens }: Layout,
  { at, end, word, isShouted, startsStatement, endsLine }: MacroSite,
): string | undefined {
  const isOnlyItem = word(at - 1) === '{' && word(end + 1) === '}';
  const standsAlone =
    word(end + 1) === '{' || (endsLine && !isOnlyItem && (tokens[end + 1]?.kind === 'word' || word(end + 1) === '}'));
  return startsStatement && isShouted && ![')', ':'].includes(word(at - 1)) && standsAlone ? '' : undefined;
}

/** An argument that is a type, an operator or a statement. */
function takesNoExpression(tokens: readonly Token[], open: number, close: number): boolean {
  for (let at = open; at < close; at++) {
    const [mark = '', first = '', second = ''] = [at, at + 1, at + 2].map((index) => tokens[index]?.text);
    if (at > open && '([{'.includes(mark)) at = findClosingBracket(tokens, at);
    else if (mark === '*' && [',', ')'].includes(first)) return true;
    else if (at === open || mark === ',') {
      const isOperator = tokens[at + 1]?.kind === 'mark' && !'()'.includes(first) && [',', ')'].includes(second);
      if (first === '{' || isOperator || (isKeyword(first) && !/sizeof|typeof|alignof/i.test(first))) return true;
    }
  }
  return false;
}
