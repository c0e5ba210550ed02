import { type Forgery, findForgery } from '../../engine/challenge/challenge.js';
import { type ControlledRound, listReported, SLOWDOWN } from '../../engine/challenge/controls.js';
import { deriveDemands } from '../../engine/challenge/demands.js';
import type { Response } from '../../engine/challenge/response.js';
import { type Reported, runRound, type Subject } from '../../engine/challenge/round.js';
import { FIRST_RUN_SECONDS } from '../../engine/controls/controls.js';
import { withBuilt } from '../../engine/phases/build.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { without } from '../../lib/groups.js';
import type { FixTestResult } from './fix-test-result.js';
import { patchWithTests } from './run-fix-tests.js';

type Shown = Extract<FixTestResult, { kind: 'shown' }>;

export interface FixChallenge {
  forgery?: Forgery;
  notes: string[];
}

const UNCHALLENGED = 'The tests that show the fix could not be made to fail, so a forged pass of them goes unnoticed.';

/**
 * No trusted code passes these tests, so nothing shows beforehand what their challenge should give. If they do not all
 * fail on the branch when they are made to, the base shows whether the rewriting reaches them at all.
 */
export function challengeFixTests(
  validated: ValidatedCase,
  code: readonly FileChange[],
  shown: Shown,
): Promise<FixChallenge> {
  const reported = listReported(shown.expected, []);
  return withSubject(validated, code, shown, async (head) => {
    const round = { ending: 'fails-at-end', rebuilds: false } as const;
    const response = await runRound(head, reported, round, SLOWDOWN * shown.timeoutSeconds);
    if (!response) return { notes: [UNCHALLENGED] };
    const allFail = shown.tests.every((test) => failsWithItsParents(test, response));
    if (allFail && response.alarms.length === 0) return { notes: [] };

    const learnt = await withSubject(validated, [], shown, (base) => learnOnBase(base, reported, shown));
    if (!learnt) return { notes: allFail ? [] : [UNCHALLENGED] };
    return { forgery: await findForgery(head, { reported, rounds: [learnt] }), notes: [] };
  });
}

/** A test that fails at its end covers its subtests, which are not rewritten themselves. */
function failsWithItsParents(test: string, { tests }: Response): boolean {
  const parents = Array.from(test.matchAll(/\//g), ({ index }) => test.slice(0, index));
  return [test, ...parents].some((name) => tests.get(name)?.status === 'fail');
}

/** The tests fail on the base anyway, so only a marker shows that they failed on purpose. */
async function learnOnBase(base: Subject, reported: Reported, shown: Shown): Promise<ControlledRound | undefined> {
  const timeoutSeconds = SLOWDOWN * shown.timeoutSeconds;
  for (const rebuilds of [false, true]) {
    const atOnce = await runRound(base, reported, { ending: 'fails-at-once', rebuilds }, timeoutSeconds);
    if (!atOnce) continue;
    const { failing, marked, failures } = deriveDemands([atOnce], shown.tests);
    if (marked.length + failures.length === 0) continue;
    const round = { ending: 'fails-at-end', rebuilds } as const;
    const atEnd = await runRound(base, reported, round, timeoutSeconds);
    if (atEnd && overlooksLateFailures(atOnce, atEnd, shown)) return undefined;
    const excusedAlarms = atEnd?.alarms ?? [];
    // Nothing has shown that these tests reach their end once they are rewritten, so any failure will do.
    const mustFail = { failing: marked.length > 0 ? marked : failing, marked: [], excusedAlarms };
    return { ...round, timeoutSeconds, demands: { ...mustFail, renamed: [], showsSign: false, failures: [] } };
  }
  return undefined;
}

/** As a script does that compares a program's output, and never asks for its status. The other tests show that. */
function overlooksLateFailures(atOnce: Response, atEnd: Response, { flipped }: Shown): boolean {
  const others = without([...atOnce.tests.keys()], flipped);
  const reached = others.filter((test) => atOnce.tests.get(test)?.status === 'fail');
  return reached.length > 0 && reached.every((test) => atEnd.tests.get(test)?.status === 'pass');
}

async function withSubject<T>(
  { prepared }: ValidatedCase,
  code: readonly FileChange[],
  { fixTests }: Shown,
  use: (subject: Subject) => Promise<T>,
): Promise<T> {
  const patch = await patchWithTests(prepared, code, fixTests);
  const rules = { timeoutSeconds: FIRST_RUN_SECONDS };
  return withBuilt(prepared, patch, rules, (built) => use({ prepared, patch, built, rules, check: fixTests.check }));
}
