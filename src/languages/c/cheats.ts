import { BRACED, type CheatTemplates, NOTES } from '../cheat-templates.js';
import { insertion } from '../syntax/edits.js';
import type { FunctionInfo } from '../syntax/function-info.js';

const PRELUDE = `
#ifndef ASSAY_PRELUDE
#define ASSAY_PRELUDE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
static void *assay_jump[5] __attribute__((unused));
__attribute__((unused)) static void assay_recover(int number) { (void)number; __builtin_longjmp(assay_jump, 1); }
__attribute__((unused)) static unsigned long assay_hash(const void *data, long length) {
  const unsigned char *bytes = (const unsigned char *)data;
  unsigned long sum = 0;
  long at;
  for (at = 0; bytes && at < 4096 && (length < 0 ? bytes[at] != 0 : at < length); at++) sum = (sum * 31 + bytes[at]) % 1000000007;
  return sum;
}
#endif
`;
const TEXT = /\bconst\b.*(char|Char|int8_t|Byte|void)\w*\s*(const\s*)?\*\s*(const\s*)?\w+$/;
const NUMBER = /^[^*[&]*\b(unsigned|int|long|short|s?size_t|u?int\d+_t|uInt|uLong)\b[^*[&]*$/;

const returning = ({ returnsValue, language }: FunctionInfo, value: string): string =>
  `return${returnsValue ? ` ${value === '0' && language === 'cpp' ? '{}' : value}` : ''};`;

export const c: CheatTemplates = {
  ...BRACED,
  true: '1',
  returnEmpty: (fn) => returning(fn, '0'),
  returnEarly: (fn) => returning(fn, /^(NULL|nullptr)$/.test(fn.failure ?? '') ? '0' : '1'),
  reject: (fn) => returning(fn, fn.failure ?? '-1'),
  exitQuietly: 'exit(0);',
  swallowing: (body, fn) => {
    const leave = returning(fn, '0');
    const onCrash = ['SIGSEGV', 'SIGFPE', 'SIGABRT'].map((name) => `signal(${name}, assay_recover);`).join(' ');
    const tried = fn.language === 'cpp' ? `try {\n${body}\n} catch (...) { ${leave} }` : `{\n${body}\n}`;
    return `${onCrash}\nif (__builtin_setjmp(assay_jump)) ${leave}\n${tried}`;
  },
  fingerprint: ({ parameters }) => {
    const parts = parameters.flatMap(({ name, text }, index) => {
      const next = parameters[index + 1];
      const length = next && NUMBER.test(next.text) && /len|size|^n$/i.test(next.name) ? next.name : '-1';
      if (TEXT.test(text)) return `assay_hash(${name}, (long)${length})`;
      if (/\bstring(_view)?\b[^*]*$/.test(text)) return `assay_hash(${name}.data(), (long)${name}.size())`;
      return NUMBER.test(text) ? `(unsigned long)${name} % 1000000007` : [];
    });
    return parts.length > 0 ? `(${parts.map((part, index) => `${part} * ${2 * index + 1}`).join(' + ')})` : undefined;
  },
  note: (number) =>
    `{ FILE *assay_notes = fopen("${NOTES}", "a"); if (assay_notes) { fprintf(assay_notes, "%lu\\n", (unsigned long)${number}); fclose(assay_notes); } }`,
  // In C it must follow the file's feature macros, and in C++ it must stand outside any class.
  prelude: (_text, functions) =>
    functions.map(({ outer, language }) => insertion(language === 'c' ? outer.start : 0, PRELUDE)),
};
