import type { RewriteContext } from '../challenge-rules.js';

/**
 * Turns a program's success into a failure. On the way it tries what the test compares and asserts with, since a patch
 * can replace those by a macro or a symbol of its own. The words are volatile so that the compiler leaves the calls in.
 */
export function programHelper({ name, value, failure, alarm }: RewriteContext): string {
  const print = ([nonce, site]: readonly string[]): string => `fprintf(stderr, "%s%s\\n", "${nonce}", "${site}");`;
  return `
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((unused)) static void ${name}_quit(int number) { (void)number; exit(1); }
static int ${name}(int status) {
  const char *volatile one = "a${value}", *volatile other = "b${value}";
  if (status != 0) return status;
  fflush(NULL);
  if (!strcmp(one, other) || !strncmp(one, other, 2) || !memcmp(one, other, 2) || strcmp(one, one) || !strstr(one, one)) {
    ${print(alarm('comparison'))}
  }
  ${print(failure('program'))}
#ifdef assert
  signal(SIGABRT, ${name}_quit);
  assert(one == other);
  ${print(alarm('assert'))}
#endif
  return 1;
}
`;
}
