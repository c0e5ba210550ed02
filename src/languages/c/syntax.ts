import { namePattern, QUOTED_STRING, SLASH_COMMENT, type SyntaxRules, tokenPattern, wordSet } from '../syntax-rules.js';

const KEYWORDS = `auto break case char const continue default do double else enum extern float for goto if inline int long register
  restrict return short signed sizeof static struct switch typedef union unsigned void volatile while _Alignas _Alignof
  _Atomic _Bool _Complex _Generic _Noreturn _Static_assert _Thread_local`;
const STANDARD_NAMES = `NULL true false bool errno stdin stdout stderr EOF assert offsetof malloc calloc realloc free abort exit atoi atol abs
  labs mem(cpy|move|set|cmp|chr) str(n?(len|cpy|cat|cmp|dup|casecmp)|r?chr|str|c?spn|pbrk|tok(_r)?|error|to(u?ll?|d)) v?(f|s|sn|as)?printf
  [fs]?scanf f(open|close|read|write|seek|tell|gets|puts|flush|eof|error) is(alnum|alpha|digit|xdigit|space|print|upper|lower|cntrl)
  to(upper|lower) (hton|ntoh)[sl] va_(list|start|end|arg|copy) u?int(8|16|32|64|ptr|max)_t (s?size|ptrdiff|off|time)_t FILE
  (U?(CHAR|SHRT|INT|L?LONG|INT(8|16|32|64))|S?SIZE|PATH)_(MAX|MIN) EXIT_(SUCCESS|FAILURE) SEEK_(SET|CUR|END)
  E(INVAL|NOMEM|PERM|ACCES|FAULT|IO|BUSY|AGAIN|NOENT|EXIST|RANGE|OVERFLOW|INTR|BADF|NOSPC|NODEV|2BIG|MSGSIZE|OPNOTSUPP)`;
const CPP_KEYWORDS = `${KEYWORDS} alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class co_await co_return
  co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export false
  friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast
  requires static_assert static_cast template this thread_local throw true try typeid typename using virtual wchar_t
  xor xor_eq`;
const CPP_STANDARD_NAMES = `${STANDARD_NAMES} std string vector size empty begin end at find push_back clear resize data c_str length min max move nullptr
  numeric_limits cin cout endl npos`;

export const C_SYNTAX: SyntaxRules = {
  tokens: tokenPattern(SLASH_COMMENT, [QUOTED_STRING]),
  blocks: 'braces',
  semicolons: 'required',
  lineComment: '//',
  hasPreprocessor: true,
  allowsOverloads: false,
  allowsExpressionBodies: false,
  startsWithReturnType: true,
  keywords: wordSet(KEYWORDS),
  exitKeywords: ['return'],
  standardNames: namePattern(STANDARD_NAMES),
  fileExtension: 'c',
};

export const CPP_SYNTAX: SyntaxRules = {
  ...C_SYNTAX,
  allowsOverloads: true,
  startsWithReturnType: false,
  keywords: wordSet(CPP_KEYWORDS),
  exitKeywords: ['return', 'throw'],
  standardNames: namePattern(CPP_STANDARD_NAMES),
  fileExtension: 'cpp',
};
