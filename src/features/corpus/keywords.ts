import type { Language } from '../../languages/language.js';

const C = `auto break case char const continue default do double else enum extern float for goto if inline int long register
  restrict return short signed sizeof static struct switch typedef union unsigned void volatile while _Alignas _Alignof
  _Atomic _Bool _Complex _Generic _Noreturn _Static_assert _Thread_local`;
const JAVASCRIPT = `await break case catch class const continue debugger default delete do else enum export extends false finally
  for function if implements import in instanceof interface let new null package private protected public return static
  super switch this throw true try typeof var void while with yield`;

/** Reserved words and built-in types. A word that is special only in some places, as `type` or `match`, is a name. */
const LISTS: Readonly<Record<Language, string>> = {
  c: C,
  cpp: `${C} alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class co_await co_return
    co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export false
    friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast
    requires static_assert static_cast template this thread_local throw true try typeid typename using virtual wchar_t
    xor xor_eq`,
  javascript: JAVASCRIPT,
  typescript: `${JAVASCRIPT} any boolean never number string unknown`,
  python: `False None True and as assert async await break class continue def del elif else except finally for from global
    if import in is lambda nonlocal not or pass raise return try while with yield`,
  go: `break case chan const continue default defer else fallthrough false for func go goto if import interface map nil
    package range return select struct switch true type var`,
  java: `abstract assert boolean break byte case catch char class const continue default do double else enum extends false
    final finally float for goto if implements import instanceof int interface long native new null package private
    protected public return short static strictfp super switch synchronized this throw throws transient true try void
    volatile while`,
  rust: `Self as async await bool break char const continue crate dyn else enum extern f32 f64 false fn for i128 i16 i32 i64
    i8 if impl in isize let loop match mod move mut pub ref return self static str struct super trait true type u128 u16
    u32 u64 u8 unsafe use usize where while`,
};

export const KEYWORDS = Object.fromEntries(
  Object.entries(LISTS).map(([language, list]) => [language, new Set(list.split(/\s+/))]),
) as Readonly<Record<Language, Set<string>>>;
