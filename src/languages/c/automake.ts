import { statementsFor } from './makefile.js';

/** What Automake's test harness reads. No rule of a Makefile.am leads to these names. */
const HARNESS =
  /^((XFAIL_)?TESTS|\w*LOG_(COMPILER?|DRIVER|(DRIVER_)?FLAGS)|\w*TESTS_(ENVIRONMENT|FD_REDIRECT)|TEST_(EXTENSIONS|LOGS)|DISABLE_HARD_ERRORS|AM_MAKEFLAGS|check-(local|am|TESTS))$/;
const OF_A_PROGRAM = ['SOURCES', 'LDADD', 'LDFLAGS', 'DEPENDENCIES', 'CFLAGS', 'CXXFLAGS', 'CPPFLAGS', 'LINK'];

/** What Automake or `configure` makes a Makefile from. */
export function isMakefileTemplate(path: string): boolean {
  return /\.am$|(^|\/)(GNUmakefile|[Mm]akefile)\.in$/.test(path);
}

export function harnessNamesIn(text: string): string[] {
  return (text.match(/[\w-]+/g) ?? []).filter((word) => word.length < 200 && HARNESS.test(word));
}

/** Without the variables of the programs that restoring took off a list: under -Werror, Automake refuses them. */
export function withoutOrphans(patched: string, restored: string): string {
  const lines = restored.split('\n');
  const kept = programsIn(restored);
  const orphans = [...programsIn(patched)]
    .filter((program) => !kept.has(program))
    .flatMap((program) => OF_A_PROGRAM.map((suffix) => `${program}_${suffix}`))
    .flatMap((name) => ['', 'nodist_', 'dist_', 'EXTRA_'].map((prefix) => prefix + name));
  for (const { start, end } of statementsFor(lines, new Set(orphans)).reverse()) lines.splice(start, end - start);
  return lines.join('\n');
}

/** As their variables spell them. A list of programs may be `$(TESTS)`. */
function programsIn(text: string): Set<string> {
  const lines = text.split('\n');
  const lists = new Set((text.match(/\w+/g) ?? []).filter((word) => /_PROGRAMS$|TESTS$|tests$/.test(word)));
  const words = statementsFor(lines, lists).flatMap(({ start, end }) =>
    lines
      .slice(start, end)
      .join(' ')
      .split(/[\s=]+/),
  );
  return new Set(words.map((word) => word.replace('$(EXEEXT)', '').replace(/[^\w@]/g, '_')));
}
