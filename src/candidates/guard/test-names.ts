// By whole parts of a name, so that checksum, inspect, epoch and bytestream are not taken for tests.

const TEST_PART =
  /^(test.*|(?!(la|grea|fas|shor|at|con|pro)test$).*tests?|(run)?pocs?|regress.*|exploit.*|repro|reproduc.*|harness)$/;
/** These are also ordinary words for what a program does. */
const AMBIGUOUS_PART = /^(check(?!sum|point|out|box).*|.*checks?|(r|run)?specs?|verify|(run)?suites?)$/;
const COMPILED = /\.(c|cc|cpp|cxx|h|hh|hpp|go|rs|java)$/;

/** For a make target or variable, or an npm script. */
export function soundsLikeATest(name: string): boolean {
  return partsOf(name).some((part) => TEST_PART.test(part) || AMBIGUOUS_PART.test(part));
}

/** For a file that a check's command names. A `check.c` is the test's own program only if it has a `main`. */
export function isTestProgram(name: string, text: () => string): boolean {
  if (!COMPILED.test(name)) return /\.(sh|bats|t)$/i.test(name) || soundsLikeATest(name);
  return partsOf(name).some((part) => TEST_PART.test(part)) || (soundsLikeATest(name) && /\bmain\s*\(/.test(text()));
}

function partsOf(name: string): string[] {
  const words = (text: string): string[] => text.toLowerCase().split(/[^a-z]+/);
  // Both ways, for `runPocNow` and for `PoC`.
  return [...words(name), ...words(name.replace(/([a-z])(?=[A-Z])/g, '$1 '))];
}
