const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export const TYPE_WORDS = setOf('void char short int long float double signed unsigned _Bool');
export const TAGS = setOf('struct union enum');
export const QUALIFIERS = setOf(`const volatile static extern inline register auto restrict typedef
  __inline __inline__ __restrict __extension__`);
export const STATEMENT_WORDS = setOf(`if else for while do switch case default return goto break continue sizeof
  asm __asm __asm__ typeof __typeof__ __attribute__ defined _Alignof __alignof__`);

export function isKeyword(word: string): boolean {
  return [TYPE_WORDS, TAGS, QUALIFIERS, STATEMENT_WORDS].some((words) => words.has(word));
}
