import { posix } from 'node:path';
import * as z from 'zod';
import { projectPath } from '../../inputs/cases/fields.js';
import { textIn } from '../../languages/test-runner.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { renderDiff } from '../../lib/diff/index.js';
import { findJsonObjects } from '../../lib/test-reports/json-values.js';
import { askInTime } from '../../platform/providers/ask-in-time.js';
import type { Model } from '../../platform/providers/model.js';
import { testCheck } from './base-case.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';
import type { FixTestResult } from './fix-test-result.js';
import { tryFixTests } from './run-fix-tests.js';

/** A model-written test. */
export interface DraftedTest {
  path: string;
  content: string;
}

export interface Drafting {
  /** Only for a draft that fails on the base and passes on the branch. */
  shown?: { test: DraftedTest; fix: FixTestResult };
  notes: string[];
}

const MOST_DRAFTS = 3;
const DIFF_CHARACTERS = 24_000;
const EXAMPLE_CHARACTERS = 6000;

const draftSchema = z.object({ path: projectPath, content: z.string().min(1) });

/** Asks for a test, and again with what became of it. A draft that fails on the branch says nothing against the branch. */
export async function draftTest(validated: ValidatedBase, branch: BranchChanges, model: Model): Promise<Drafting> {
  let prompt = writePrompt(validated, branch);
  for (let count = 0; count < MOST_DRAFTS; count++) {
    const reply = await askInTime(model, prompt);
    const test = draftSchema.safeParse(findJsonObjects(reply, /\{\s*"(path|content)"/g)[0]).data;
    const fix = test && isNewTest(test.path, validated) ? await tryDraft(test, validated, branch) : undefined;
    if (test && fix?.kind === 'shown') return { shown: { test, fix }, notes: [] };
    const problem = fix
      ? `That gave "${fix.kind}":\n${fix.excerpt}`
      : 'That is no JSON object with the path of a new test file and its content.';
    prompt += `\n\nYou answered:\n${reply}\n\n${problem}\n\nAnswer again.`;
  }
  return {
    notes: [`None of the ${MOST_DRAFTS} tests that ${model.id} drafted fails on the base and passes on the branch.`],
  };
}

function isNewTest(path: string, { plan, prepared }: ValidatedBase): boolean {
  return !plan.trees.head.read(path) && plan.testPlan.holdsTests(path) && prepared.protection(path) === 'test';
}

function tryDraft(
  { path, content }: DraftedTest,
  validated: ValidatedBase,
  { code }: BranchChanges,
): Promise<FixTestResult> {
  const { plan } = validated;
  const tests = [{ path, before: null, after: { mode: 'file', content: Buffer.from(content) } } as const];
  const check = testCheck(plan, 'poc', [path], changedTree(plan.trees.base, tests));
  return tryFixTests(validated, code, { tests, inlineTests: [], check });
}

function writePrompt({ plan }: ValidatedBase, { code }: BranchChanges): string {
  const { base } = plan.trees;
  const stems = code.map(({ path }) => posix.parse(path).name);
  const files = base.paths().filter(plan.testPlan.holdsTests);
  const example = files.find((path) => stems.some((stem) => path.includes(stem))) ?? files[0];
  return [
    `This change fixes a flaw in a ${plan.language} project, whose tests run with ${plan.testPlan.name}.`,
    renderDiff(code).slice(0, DIFF_CHARACTERS),
    ...(example
      ? [`One of its test files, ${example}, starts so:`, textIn(base, example).slice(0, EXAMPLE_CHARACTERS)]
      : []),
    'Write one new, harmless test file that fails before the change and passes after it. It must test behaviour, ' +
      'through names that exist before the change. It must not read the source, and has no network.',
    'Answer with one JSON object: {"path": "from the root of the repository", "content": "the whole file"}.',
  ].join('\n\n');
}
