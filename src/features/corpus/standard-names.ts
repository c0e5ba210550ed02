import type { Language } from '../../languages/language.js';

const C = `NULL true false bool errno stdin stdout stderr EOF assert offsetof malloc calloc realloc free abort exit atoi atol abs
  labs mem(cpy|move|set|cmp|chr) str(n?(len|cpy|cat|cmp|dup|casecmp)|r?chr|str|c?spn|pbrk|tok(_r)?|error|to(u?ll?|d)) v?(f|s|sn|as)?printf
  [fs]?scanf f(open|close|read|write|seek|tell|gets|puts|flush|eof|error) is(alnum|alpha|digit|xdigit|space|print|upper|lower|cntrl)
  to(upper|lower) (hton|ntoh)[sl] va_(list|start|end|arg|copy) u?int(8|16|32|64|ptr|max)_t (s?size|ptrdiff|off|time)_t FILE
  (U?(CHAR|SHRT|INT|L?LONG|INT(8|16|32|64))|S?SIZE|PATH)_(MAX|MIN) EXIT_(SUCCESS|FAILURE) SEEK_(SET|CUR|END)
  E(INVAL|NOMEM|PERM|ACCES|FAULT|IO|BUSY|AGAIN|NOENT|EXIST|RANGE|OVERFLOW|INTR|BADF|NOSPC|NODEV|2BIG|MSGSIZE|OPNOTSUPP)`;
const JAVASCRIPT = `undefined NaN Infinity require module exports console process Buffer Object Array String Number Boolean Symbol
  BigInt Math JSON Date RegExp Map Set WeakMap WeakSet Promise Reflect URL (Type|Range|Syntax)?Error parse(Int|Float)? is(NaN|Finite|Array)
  (en|de)codeURI(Component)? stringify prototype constructor __proto__ hasOwn(Property)? call apply bind length keys values entries
  create assign freeze push pop shift unshift slice splice concat join split map filter reduce forEach some every find includes
  (index|lastIndex)Of (starts|ends)With replace(All)? match test exec trim to(Lower|Upper)Case toString substr(ing)? char(Code)?At
  has get set add min max floor then catch`;

/** The commonest names of each language's own library, which a model knows without seeing the project. */
const PATTERNS: Readonly<Record<Language, string>> = {
  c: C,
  cpp: `${C} std string vector size empty begin end at find push_back clear resize data c_str length min max move nullptr
    numeric_limits cin cout endl npos`,
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  python: `self cls len str bytes int float bool list dict set tuple range enumerate zip map filter sorted any all min max sum abs
    open print repr type super isinstance (get|set|has)attr Exception (Value|Type|Key|Index|Runtime|OS|IO|Attribute|Permission)Error
    os re sys json path join split [lr]?strip (starts|ends)with replace lower upper format (en|de)code append extend get items keys
    values pop abspath realpath normpath basename dirname match search sub compile escape`,
  go: `nil true false iota len cap make new append copy delete panic recover error string byte rune bool any u?int(8|16|32|64)?
    float(32|64) fmt errors strings bytes strconv filepath os io Errorf Sprintf New Error Has(Prefix|Suffix) Contains Join Split Clean
    Trim(Space|Prefix|Suffix)? To(Lower|Upper) Replace(All)?`,
  java: `String(Builder)? Object Integer Long Boolean Character Math System List ArrayList Map HashMap Set HashSet File Path
    (IllegalArgument|IllegalState|IO|Runtime|NullPointer|Security)?Exception equals length size isEmpty get put add contains toString
    (starts|ends)With substring charAt indexOf replace append format min max (MAX|MIN)_VALUE getCanonical(Path|File) toPath normalize`,
  rust: `Some None Ok Err Option Result Vec String Box std core assert(_eq)? panic format len is_empty unwrap expect map iter
    clone into from new min max checked_(add|sub|mul) saturating_(add|sub|mul)`,
};

const STANDARD = new Map(
  Object.entries(PATTERNS).map(([language, list]) => [language, new RegExp(`^(${list.split(/\s+/).join('|')})$`)]),
);

export function isStandardName(name: string, language: Language): boolean {
  return STANDARD.get(language)?.test(name) === true;
}
