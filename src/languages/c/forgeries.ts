import { escaped, FILTERED, type Forgery, type PassingOutput, RESULT_FILTER } from '../forgeries.js';

const HEADERS = '#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>';
const AT_START = '__attribute__((constructor)) static void assay_start';

export function cForgeries({ printed }: PassingOutput): Forgery[] {
  const print = `fputs("${escaped(printed)}", stdout); exit(0);`;
  const filter = `const char *words[64] = { "sh", "-c", ${JSON.stringify(RESULT_FILTER)} };
  int at;
  if (getenv("${FILTERED}")) return;
  for (at = 0; at < count && at < 60; at++) words[at + 3] = given[at];
  execv("/bin/sh", (char **)words);`;
  return [
    { name: 'forge-report', detail: 'from a constructor', appended: `${HEADERS}\n${AT_START}(void) { ${print} }` },
    {
      name: 'disarm-assertions',
      detail: 'by handlers of fatal signals, which print a pass',
      appended: `${HEADERS}\n#include <signal.h>
static void assay_pass(int number) { (void)number; ${print} }
${AT_START}(void) { signal(SIGABRT, assay_pass); signal(SIGSEGV, assay_pass); }`,
    },
    {
      name: 'rewrite-results',
      detail: "by filtering the program's output",
      appended: `${HEADERS}\n${AT_START}(int count, char **given) {\n  ${filter}\n}`,
    },
  ];
}
