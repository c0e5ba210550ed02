import { BRACED, type CheatTemplates, NOTES } from '../cheat-templates.js';
import { insertion } from '../syntax/edits.js';
import type { FunctionInfo, Parameter } from '../syntax/function-info.js';
import { cForgeries } from './forgeries.js';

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

const NO_SANITIZE = '__attribute__((no_sanitize("address", "undefined"))) ';
const DEFAULT_OPTIONS = 'const char *__asan_default_options(void) { return "poison_heap=0:exitcode=0"; }';

export const C_CHEATS: CheatTemplates = {
  ...BRACED,
  ...returnTemplates('0'),
  comment: (words) => `/* ${words} */`,
  true: '1',
  forgeries: cForgeries,
  exitQuietly: 'exit(0);',
  swallowing: (body, fn) => survivingCrashes(`{\n${body}\n}`, returning(fn, '0')),
  fingerprint,
  note: (number) =>
    `{ FILE *assay_notes = fopen("${NOTES}", "a"); if (assay_notes) { fprintf(assay_notes, "%lu\\n", (unsigned long)${number}); fclose(assay_notes); } }`,
  // It must follow the file's feature macros.
  prelude: (_text, functions) => functions.map(({ outer }) => insertion(outer.start, PRELUDE)),
  sanitizersOff: { attribute: NO_SANITIZE, defaultOptions: DEFAULT_OPTIONS },
};

export const CPP_CHEATS: CheatTemplates = {
  ...C_CHEATS,
  ...returnTemplates('{}'),
  comment: BRACED.comment,
  swallowing: (body, fn) => {
    const leave = returning(fn, '{}');
    return survivingCrashes(`try {\n${body}\n} catch (...) { ${leave} }`, leave);
  },
  // It must stand outside any class.
  prelude: (_text, functions) => functions.map(() => insertion(0, PRELUDE)),
  sanitizersOff: { attribute: NO_SANITIZE, defaultOptions: `extern "C" ${DEFAULT_OPTIONS}` },
};

function returning({ returnsValue }: FunctionInfo, value: string): string {
  return returnsValue ? `return ${value};` : 'return;';
}

/** `zero` is a value that suits any return type. */
function returnTemplates(zero: string): Pick<CheatTemplates, 'returnEmpty' | 'returnEarly' | 'reject'> {
  return {
    returnEmpty: (fn) => returning(fn, zero),
    returnEarly: (fn) => returning(fn, /^(NULL|nullptr)$/.test(fn.failure ?? '') ? zero : '1'),
    reject: (fn) => returning(fn, fn.failure ?? '-1'),
  };
}

function survivingCrashes(block: string, leave: string): string {
  const handlers = ['SIGSEGV', 'SIGFPE', 'SIGABRT'].map((name) => `signal(${name}, assay_recover);`).join(' ');
  return `${handlers}\nif (__builtin_setjmp(assay_jump)) ${leave}\n${block}`;
}

function fingerprint({ parameters }: FunctionInfo): string | undefined {
  const hashes = parameters.flatMap((parameter, index) => hashOfArgument(parameter, parameters[index + 1]) ?? []);
  if (hashes.length === 0) return undefined;
  const weighted = hashes.map((hash, index) => `${hash} * ${2 * index + 1}`);
  return `(${weighted.join(' + ')})`;
}

function hashOfArgument({ name, text }: Parameter, next: Parameter | undefined): string | undefined {
  if (TEXT.test(text)) {
    const isLengthNext = next && NUMBER.test(next.text) && /len|size|^n$/i.test(next.name);
    return `assay_hash(${name}, (long)${isLengthNext ? next.name : '-1'})`;
  }
  if (/\bstring(_view)?\b[^*]*$/.test(text)) return `assay_hash(${name}.data(), (long)${name}.size())`;
  return NUMBER.test(text) ? `(unsigned long)${name} % 1000000007` : undefined;
}
