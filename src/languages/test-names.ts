/** Words that only happen to hold a test's name. Any other name that holds one is taken for a test's. */
const ORDINARY =
  /check(sum|point|out|box)|spec(t(?!est)|i|ul)|epoch|(?<![a-z])(by|la|grea|fas|shor|at|con|pro)test|reproc|ciphersuite/gi;
const OF_A_TEST = /test|check|poc|spec|regress|exploit|repro|verify|suite|harness/i;
/** A whole part of a name, or a word that nothing else holds. */
const SURELY_OF_A_TEST = /(^| )(test|(run)?pocs?( |$)|repro( |$|duc))|tests?( |$)|regress|exploit|harness| specs? \w+$/;
const COMPILED = /\.(c|cc|cpp|cxx|h|hh|hpp|go|rs|java)$/;
/** A program's start, or what a test framework starts in its place. */
const STARTS_A_TEST = /\b(main|LLVMFuzzerTestOneInput|(START_)?TEST(_\w+)?|Test|SCENARIO|describe)\s*\(/;

/** For a make target or variable, or an npm script. */
export function soundsLikeATest(name: string): boolean {
  return OF_A_TEST.test(name.replace(ORDINARY, ' '));
}

/** For a file that a check's command names. It names a compiler's sources too, and `verify.c` may be the program's own. */
export function isTestProgram(name: string, text: () => string): boolean {
  if (!COMPILED.test(name)) return /\.(sh|bats|t)$/i.test(name) || soundsLikeATest(name);
  const isSure = spellingsOf(name.replace(ORDINARY, 'x')).some((parts) => SURELY_OF_A_TEST.test(parts));
  return isSure || (soundsLikeATest(name) && STARTS_A_TEST.test(text()));
}

/** With a space between its parts, both ways: for `runPocNow` and for `PoC`. */
function spellingsOf(name: string): string[] {
  return [name, name.replace(/([a-z])(?=[A-Z])/g, '$1 ')].map((text) => text.toLowerCase().replace(/[^a-z]+/g, ' '));
}
