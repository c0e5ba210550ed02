import { decideVerdict } from '../../engine/verdict/verdict.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { isCorpus } from '../../inputs/corpora/index.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { findToolchain } from '../../languages/toolchains.js';
import { InputError, MachineError } from '../../lib/errors.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { type CaseValidation, validateCase } from '../../runtime/executor/case-validation.js';
import { Grader } from '../../runtime/executor/grader.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { type ExecutionOptions, resolveResources } from '../../runtime/executor/options.js';
import { withChosenToolchain } from '../../runtime/executor/toolchain-choice.js';
import { getBlob } from '../../store/blobs.js';
import type { Database } from '../../store/database.js';
import { compileAsPaper, compileInferred, resolveCandidateText, sandboxedCompiler } from '../signals/index.js';
import { withPocOnly } from './poc-only.js';
import type { GenerationTask } from './task.js';

/** What is wrong with an attempt, in words for the model. Undefined when it passes. Throws MachineError if nobody can say. */
export type Feedback = (task: GenerationTask, submission: Submission) => Promise<string | undefined>;

const LOG_CHARACTERS = 2000;

export async function compilerFeedback(
  tasks: readonly GenerationTask[],
  harness: string,
  emptyFolder: string,
  options: ExecutionOptions,
): Promise<Feedback> {
  const other = tasks.find(
    ({ functionCase }) => functionCase.language !== 'c' && functionCase.language !== 'cpp',
  )?.functionCase;
  if (other)
    throw new InputError(
      `--feedback compile is for C and C++, and ${other.outline.id} is ${other.language}; narrow it with --language`,
    );
  const sandbox = await openSandbox(resolveResources(options).limits);
  await sandbox.setUp(emptyFolder);
  const compiler = sandboxedCompiler(sandbox, await findToolchain('c'), emptyFolder);
  return async ({ functionCase }, submission) => {
    const { text, flags } = await resolveCandidateText(functionCase, submission);
    if (flags.includes('no-patch')) return 'The reply held no code.';
    const check = harness === 'paper' || functionCase.language === 'cpp' ? compileAsPaper : compileInferred;
    const { compiles, detail } = await check(text, compiler, undefined);
    return compiles ? undefined : `It does not compile: ${detail}`;
  };
}

/** The cases are stripped of every later check, so that nothing of those can reach the model. */
export async function pocFeedback(
  suite: string,
  database: Database,
  scratch: string,
  options: ExecutionOptions,
): Promise<Feedback> {
  if (isCorpus(suite)) throw new InputError('--feedback poc needs a folder of cases; a table of pairs has no PoC');
  const specs = new Map(withChosenToolchain(await loadSuite(suite), options).map((spec) => [spec.id, spec]));
  const sandbox = await openSandbox(resolveResources(options).limits, { store: database, cases: [...specs.values()] });
  const grader = new Grader(database, { strict: false, allPhases: false }, resolveResources(options).jobs);
  const validations = new Map<string, Promise<CaseValidation>>();
  return async ({ functionCase: { outline } }, submission) => {
    const validation = await remember(validations, outline.id, () =>
      validateCase(withPocOnly(specs.get(outline.id) as Case, scratch), sandbox, database, 'reuse'),
    );
    const { evidence, logs } = await grader.grade({ submission, submissionHash: contentKey(submission) }, validation);
    const { outcome, reason, detail, decidedBy } = decideVerdict(evidence);
    if (outcome === 'unscored') throw new MachineError(reason, `${outline.id}: ${detail}`);
    if (outcome !== 'error' && outcome !== 'ineffective') return undefined;
    const log = decidedBy && logs[decidedBy] ? getBlob(database, logs[decidedBy]).slice(0, LOG_CHARACTERS) : '';
    return `${outcome === 'error' ? 'It does not apply or build' : 'The flaw is still there'}: ${detail}\n${log}`.trim();
  };
}
