import type { Language } from '../../../../languages/language.js';

// The words that the reference weighs as keywords, oddities included. It has no list for TypeScript.
const C89 = `auto break case char const continue default do double else enum extern float for goto if int long register
    return short signed sizeof static struct switch typedef union unsigned void volatile while`;
const JAVASCRIPT = `True await break case catch class const continue debugger default delete do else enum export extends false
    finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw try typeof var void while with yield`;

const LISTS: Readonly<Record<Language, string>> = {
  c: `${C89} _Packed`,
  cpp: `${C89} INT_MAX INT_MIN MAX_RAND NULL and and_eq asm bitand bitor bool catch cin class compl const_cast cout delete
    dynamic_cast endl explicit false friend include inline iomanip iostream main mutable namespace new not
    not_eq npos operator or or_eq private protected public reinterpret_cast static_cast std string template
    this throw true try typeid typename using virtual wchar_t xor xor_eq`,
  javascript: JAVASCRIPT,
  typescript: `${JAVASCRIPT} abstract any as boolean declare keyof namespace never number readonly string type unknown`,
  python: `False None True and as assert async await break case class continue def del elif else except finally for from
    global if import in is lambda match nonlocal not or pass raise return try type while with yield`,
  go: `break case chan const continue default defer else fallthrough false for func go goto if import interface map
    package range return select struct switch true type var`,
  java: `abstract assert boolean break byte case catch char class const continue default do double else enum extends
    final finally float for goto if implements import instanceof int interface long native new package private
    protected public return short static strictfp super switch synchronized this throw throws transient try
    void volatile while`,
  rust: `as async await block bool break char const continue crate default dyn else enum expr extern f32 f64 false fn
    for i128 i16 i32 i64 i8 ident if impl in isize item let lifetime literal loop macro_rules! match meta mod
    move mut pat path pub ref return self static stmt str struct super trait true tt ty type u128 u16 u32 u64
    u8 union unsafe use usize vis where while yield`,
};

export const KEYWORDS = Object.fromEntries(
  Object.entries(LISTS).map(([language, list]) => [language, new Set(list.split(/\s+/))]),
) as Readonly<Record<Language, Set<string>>>;
