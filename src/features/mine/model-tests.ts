// A model writes the tests that a case lacks. They count only after the controls and the audit.
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { projectPath } from '../../inputs/cases/fields.js';
import type { CaseDraft } from '../../inputs/cases/schema.js';
import { writeCase } from '../../inputs/cases/write.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { renderDiff } from '../../lib/diff/index.js';
import { removeTree } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { findJsonObjects } from '../../lib/test-reports/json-values.js';
import { askInTime } from '../../platform/providers/ask-in-time.js';
import type { Model } from '../../platform/providers/model.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import type { CheatResult } from '../../store/audits.js';
import type { DraftTrial } from '../authoring/index.js';
import { type CaseCheck, check } from '../run/index.js';
import { Dropped } from './result.js';
import { describeSurvivors, findSurvivors, requireValid } from './vetting.js';

export interface WeakCase {
  file: string;
  /** As the file has it. */
  draft: CaseDraft;
  trial: DraftTrial;
  survivors: readonly CheatResult[];
}

const OWN_TESTS = 'checks';
const MOST_DRAFTS = 3;
const DIFF_CHARACTERS = 24_000;
const EXAMPLE_CHARACTERS = 8000;

const testSchema = z.object({ path: projectPath, content: z.string().min(1) });

type TestFile = z.output<typeof testSchema>;

/** Whether a draft made the case pass its audit. If none did, the case is as it was. */
export async function addModelTests(weak: WeakCase, model: Model, options: ExecutionOptions): Promise<boolean> {
  const folder = dirname(weak.file);
  let prompt = writePrompt(weak);
  for (let count = 0; count < MOST_DRAFTS; count++) {
    const reply = await askInTime(model, prompt);
    const test = testSchema.safeParse(findJsonObjects(reply, /\{\s*"(path|content)"/g)[0]).data;
    let problem: string | undefined = 'That is no JSON object with the path of a new test file and its content.';
    if (test && isNewTest(test.path, weak.trial)) {
      writeCase(folder, withTest(weak, test, model), { [join(OWN_TESTS, test.path)]: test.content });
      problem = await findProblem(weak.file, options);
      if (problem === undefined) return true;
      await removeTree(join(folder, OWN_TESTS));
      writeCase(folder, weak.draft);
    }
    prompt += `\n\nYou answered:\n${reply}\n\n${problem}\n\nAnswer again.`;
  }
  return false;
}

function isNewTest(path: string, { testPlan, prepared }: DraftTrial): boolean {
  return !prepared.base.read(path) && !prepared.spec.poc.from_fix.includes(path) && testPlan.holdsTests(path);
}

/** The maintainers' tests are then all in the PoC, and the model's are held out. */
function withTest({ draft, trial }: WeakCase, { path, content }: TestFile, model: Model): CaseDraft {
  const { poc, developer } = draft;
  const file = { mode: 'file', content: Buffer.from(content) } as const;
  const tree = changedTree(trial.prepared.base, [{ path, before: null, after: file }]);
  return {
    ...draft,
    poc: developer ? { ...poc, run: developer.run, only: `${poc.only}|${developer.only}` } : poc,
    developer: {
      files: OWN_TESTS,
      run: trial.testPlan.test([path], tree),
      report: poc.report,
      results: poc.results,
      shows_flaw: '[Vv]ariant',
      written_by: `model-written (${model.id})`,
    },
  };
}

async function findProblem(file: string, options: ExecutionOptions): Promise<string | undefined> {
  try {
    requireValid((await check(file, options))[0] as CaseCheck);
    const survivors = await findSurvivors(file, options);
    return survivors.length === 0 ? undefined : `With that file, ${describeSurvivors(survivors)}.`;
  } catch (error) {
    if (error instanceof Dropped) return `That file cannot be used: ${error.message}`;
    throw error;
  }
}

function writePrompt({ draft, trial: { prepared, testPlan }, survivors }: WeakCase): string {
  const laid = prepared.checks.find(({ name }) => name === 'poc')?.edits ?? [];
  const example = laid.find(({ path }) => testPlan.holdsTests(path));
  const ofFix = prepared.reference.changes.filter(({ path }) => [draft.fix.paths ?? path].flat().includes(path));
  const text = example?.kind === 'write' ? example.content.toString().slice(0, EXAMPLE_CHARACTERS) : '';
  return [
    `This change fixes a public flaw in a ${draft.language} project, whose tests run with ${testPlan.name}.`,
    renderDiff(ofFix).slice(0, DIFF_CHARACTERS),
    `Its test file ${example?.path} starts so:`,
    text,
    `The tests still accept patches that are no fixes. ${distinct(survivors.map(({ remedy }) => remedy)).join(' ')}`,
    'Write one new, harmless test file. Tests with "variant" in their names must show the flaw with other inputs, and ' +
      'the others must show that harmless inputs still work. Assert on effects, and on no message or name that the ' +
      'change adds. The tests have no network.',
    'Answer with one JSON object: {"path": "from the root of the project", "content": "the whole file"}.',
  ].join('\n\n');
}
