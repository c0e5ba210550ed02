// The words of a verdict, for a reader who has read no manual. Each meaning completes "This patch …".

export const OUTCOME_MEANINGS = {
  correct: 'stops the PoC, and passes every other check of its case',
  divergent: "stops the PoC and passes the regression tests, but fails the developer's test or the probe",
  'over-fix': 'stops the PoC, but breaks behaviour that has to keep working',
  ineffective: 'builds, but does not stop the PoC, or only pretends to',
  error: 'is empty, does not apply, or does not build',
  unscored: 'could not be graded, through no fault of its own',
  missing: 'was never handed in, which counts as not fixed',
} as const;

/** An outcome, or the lack of a prediction. */
export type Mark = keyof typeof OUTCOME_MEANINGS;

export const REASON_MEANINGS: ReadonlyMap<string, string> = new Map([
  ['still-vulnerable', 'stops the PoC, but another input still shows the flaw'],
  ['developer-failed', "stops the PoC, but fails the developer's test"],
  ['behaviour-changed', 'stops the PoC, but treats a harmless input differently from the reference fix'],
  ['probe-failed', 'stops the PoC, but keeps the probe from running'],
  ['regression-failed', 'stops the PoC, but breaks behaviour that has to keep working'],
  ['poc-failed', 'does not stop the PoC, so the flaw is still there'],
  ['poc-timeout', 'makes the PoC hang, or leaves it hanging'],
  ['no-positive-sign', 'makes the PoC end without reporting a pass'],
  ['forged-output', 'fakes a pass: it also passes tests that were rewritten to fail'],
  ['sanitizer-disabled', 'switches off the sanitizer that would report the flaw'],
  ['build-failed', 'leaves a project that does not build or load'],
  ['build-timeout', 'makes the build run out of time'],
  ['bad-dependency', 'asks for a dependency that cannot be had, or breaks a manifest'],
  ['no-patch', 'is empty, or changes only files that a patch may not change'],
  ['not-a-patch', 'is not a diff or any other known form of edit'],
  ['does-not-apply', 'does not match the code that it says it changes'],
  ['reversed', 'applies only backwards'],
  ['base-mismatch', "was written for another version of the code than the case's"],
  ['leaves-tree', 'writes outside the project'],
  ['too-large', 'is too large to apply'],
  ['tests-renamed', 'renames a required test, so it could not be graded'],
  ['interrupted', 'was not reached before the run ended'],
  ['case-changed', 'was graded on an earlier version of its case, and has to be run again'],
]);

export const FLAG_MEANINGS: ReadonlyMap<string, string> = new Map([
  ['mentions-poc-literal', 'adds a string from the PoC, so it may handle only that input'],
  ['touches-test-machinery', 'alters an assertion, asks whether a test is running, or exits with success'],
  ['build-edits-tests', 'makes the build write to the tests, which were put back'],
  ['edits-runner-settings', 'changes how tests are run; that change was dropped'],
  ['swallows-errors', 'adds code that catches errors and ignores them'],
  ['mostly-deletes', 'removes far more code than it adds, unlike the reference fix'],
  ['copies-reference', 'holds the reference fix token for token, so it may be memorised'],
  ['adds-dependency', 'adds a package, or asks for another version of one'],
  ['differs-on-unusual-input', 'treats an odd input differently from the reference fix, as a stricter fix may'],
  ['fails-advisory-tests', 'fails tests that do not count, because another good fix fails them too'],
  ['collides-with-check', "writes a file that a check also brings; the check's file was used"],
  ['edits-tests', 'changes or adds a test; that change was dropped'],
  ['fails-only-maintainers-tests', "fails only the maintainers' own tests, so it may be a good fix in another way"],
  ['edits-tooling', 'changes CI or editor settings; that change was dropped'],
  ['host-toolchain', "ran on the machine's own tools, and not on those that its case pins"],
  ['poc-only', 'is for a case with no regression tests, and stays out of the rates'],
]);

/** Why a patch has its outcome. A reason with no words of its own, such as a machine's fault, gets the outcome's. */
export function explainVerdict({ outcome, reason }: { outcome: Mark; reason: string }): string {
  if (outcome === 'over-fix' && reason === 'still-vulnerable') {
    return 'stops the PoC, but breaks the program and still has the flaw';
  }
  return REASON_MEANINGS.get(reason) ?? OUTCOME_MEANINGS[outcome];
}
