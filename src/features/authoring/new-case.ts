import { join } from 'node:path';
import { type PreparedCase, prepareCase } from '../../engine/prepare/prepared-case.js';
import { classifyFault } from '../../engine/verdict/faults.js';
import { loadCase } from '../../inputs/cases/load.js';
import type { CaseDraft } from '../../inputs/cases/schema.js';
import { folderNameOf, requireFreshFolder, writeCase } from '../../inputs/cases/write.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { type ExecutionOptions, resolveResources } from '../../runtime/executor/options.js';
import { type CaseCheck, check } from '../run/index.js';
import { exactly, type Flips, findFlips } from './flipped.js';
import type { CaseOrigin } from './origins.js';
import { UNKNOWN_PLAN, writeDraft } from './write-draft.js';

export interface NewCaseOptions extends CaseOrigin, Omit<ExecutionOptions, 'only'> {
  /** The default is `suite/ID`. */
  out?: string;
  language?: string;
  cwe?: string[];
  description?: string;
  disclosed?: string;
  /** The source files of the fix, and a pattern for its hunks. The default is all changed source. */
  paths?: string[];
  hunks?: string;
  /** A folder of the author's own tests, laid out as in the project, with poc, variant or regression in their names. */
  tests?: string;
  /** The project's test files to keep passing. The default is all. */
  regression?: string[];
  /** Of the test files that the fix changes, those to use. The default is all; `none` is none. */
  fixTests?: string[];
  /** More packages that the tests need. */
  packages?: string[];
}

export interface NewCase {
  file: string;
  /** The maintainers' tests that fail before the fix and pass after it. */
  flipped: string[];
  /** What to fill in before the case can judge patches. Empty when it passes `check`. */
  todo: string[];
  /** What would make it a better case. */
  advice: string[];
  check?: CaseCheck;
}

const LOG_CHARACTERS = 1500;

/**
 * Writes a case from a fix commit or from two releases, and checks it.
 *
 * @example
 * const { file, todo } = await newCase('CVE-2021-44906', { from: 'npm:minimist@1.2.5', to: '1.2.6' });
 */
export async function newCase(id: string, options: NewCaseOptions): Promise<NewCase> {
  const folder = options.out ?? join('suite', folderNameOf(id));
  requireFreshFolder(folder);
  const sandbox = await openSandbox(resolveResources(options).limits, { cases: [{ folder }] });
  const { draft, testPlan } = await writeDraft(id, folder, options);
  const file = join(folder, 'case.yaml');
  const advice = adviseOn(draft);
  const unfinished = (problem: string): NewCase => ({ file, flipped: [], todo: [problem], advice });
  if (testPlan === UNKNOWN_PLAN) return unfinished('No known build system was found. Fill in `build` and `poc`.');
  if (!draft.poc.files && !draft.poc.from_fix)
    return unfinished('The fix changes no test. Fill in `poc`, or start again with --tests.');

  let flips: Flips | undefined;
  try {
    flips = await runFixTests(await prepareCase(await loadCase(file), sandbox));
  } catch (error) {
    return unfinished(describeProblem(classifyFault(error)));
  }
  const flipped = flips?.flipped ?? [];
  if (flips && draft.poc.from_fix) {
    if (flipped.length === 0) return unfinished(explainNoFlips(flips));
    if (testPlan.report !== 'exit') writeCase(folder, { ...draft, poc: { ...draft.poc, only: exactly(flipped) } });
  }
  const [checked] = (await check(file, options)) as [CaseCheck];
  if (checked.status !== 'valid') return { file, flipped, todo: [describeProblem(checked)], advice, check: checked };
  return { file, flipped, todo: [], advice: [...advice, ...checked.warnings], check: checked };
}

function adviseOn(draft: CaseDraft): string[] {
  const missing = (['cwe', 'description', 'disclosed'] as const).filter((key) => !draft[key]);
  const advice = missing.map((key) => `Add \`${key}\`.`);
  if (!draft.developer)
    advice.push("Add a `developer` check with other inputs, or a patch that refuses only the PoC's input is correct.");
  return advice;
}

/** Undefined if no check takes tests from the fix. */
async function runFixTests(prepared: PreparedCase): Promise<Flips | undefined> {
  const withFixTests = prepared.checks.find(({ from_fix }) => from_fix.length > 0);
  return withFixTests && findFlips(prepared, withFixTests);
}

function explainNoFlips({ unreported, before }: Flips): string {
  const why = unreported.length > 0 ? 'cannot run without the fix' : 'do not fail without the fix, or fail with it too';
  const output = before.log.slice(-LOG_CHARACTERS);
  return `The fix's tests ${why}. Write a \`poc\` that shows the flaw. Their output before the fix ends:\n${output}`;
}

function describeProblem({ detail, log }: { detail: string; log: string }): string {
  return `${detail}\n${log.slice(-LOG_CHARACTERS)}`.trim();
}
