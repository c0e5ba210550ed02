import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Check, prepareCase } from '../../engine/prepare/prepared-case.js';
import { copySource } from '../../engine/prepare/project.js';
import { classifyFault } from '../../engine/verdict/faults.js';
import { loadCase } from '../../inputs/cases/load.js';
import { type CaseDraft, caseSchema } from '../../inputs/cases/schema.js';
import { fetchSource } from '../../inputs/cases/sources/index.js';
import { folderNameOf, requireFreshFolder, writeCase } from '../../inputs/cases/write.js';
import { languageNamed } from '../../languages/index.js';
import { LANGUAGES } from '../../languages/language.js';
import { detectMainLanguage } from '../../languages/main-language.js';
import type { LockRequest, PackageManager } from '../../languages/package-manager.js';
import { detectPackageManager } from '../../languages/package-managers.js';
import type { TestPlan } from '../../languages/test-runner.js';
import { detectTestPlan } from '../../languages/test-runners.js';
import { findToolchain } from '../../languages/toolchains.js';
import { cweNamed } from '../../lib/cwe.js';
import { changedTree, fileIn, folderTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import { lstatIfThere } from '../../lib/files.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { type ExecutionOptions, resolveResources } from '../../runtime/executor/options.js';
import { type CaseCheck, check } from '../run/index.js';
import { draftChecks, OWN_TESTS } from './draft.js';
import { exactly, findFlips } from './flipped.js';
import { type Origin, pinnedSources } from './origins.js';
import { splitChanges } from './split.js';

export interface NewCaseOptions extends Origin, Omit<ExecutionOptions, 'only'> {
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

const LOCK_FOLDER = 'deps';

const UNKNOWN: TestPlan = {
  name: 'unknown',
  report: 'exit',
  holdsTests: () => false,
  test: () => 'echo "fill in the command"; false',
};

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
  const advice = (['cwe', 'description', 'disclosed'] as const).flatMap((key) => (draft[key] ? [] : `Add \`${key}\`.`));
  if (!draft.developer)
    advice.push("Add a `developer` check with other inputs, or a patch that refuses only the PoC's input is correct.");
  const unfinished = (problem: string): NewCase => ({ file, flipped: [], todo: [problem], advice });
  if (testPlan === UNKNOWN) return unfinished('No known build system was found. Fill in `build` and `poc`.');
  if (!draft.poc.files && !draft.poc.from_fix)
    return unfinished('The fix changes no test. Fill in `poc`, or start again with --tests.');

  const flipped: string[] = [];
  const role = draft.poc.from_fix ? 'poc' : 'developer';
  try {
    const prepared = await prepareCase(await loadCase(file), sandbox);
    if (draft[role]?.from_fix) {
      const flips = await findFlips(prepared, prepared.checks.find(({ name }) => name === role) as Check);
      flipped.push(...flips.flipped);
      if (role === 'poc' && flipped.length === 0) {
        const why =
          flips.unreported.length > 0
            ? 'cannot run without the fix'
            : 'do not fail without the fix, or fail with it too';
        return unfinished(
          `The fix's tests ${why}. Write a \`poc\` that shows the flaw. Their output before the fix ends:\n${flips.before.log.slice(-1500)}`,
        );
      }
      if (role === 'poc' && testPlan.report !== 'exit')
        writeCase(folder, { ...draft, poc: { ...draft.poc, only: exactly(flipped) } });
    }
  } catch (error) {
    const { detail, log } = classifyFault(error);
    return unfinished(`${detail}\n${log.slice(-1500)}`.trim());
  }
  const [checked] = (await check(file, options)) as [CaseCheck];
  const isValid = checked.status === 'valid';
  return {
    file,
    flipped,
    todo: isValid ? [] : [`${checked.detail}\n${checked.log.slice(-1500)}`.trim()],
    advice: [...advice, ...(isValid ? checked.warnings : [])],
    check: checked,
  };
}

async function writeDraft(
  id: string,
  folder: string,
  options: NewCaseOptions,
): Promise<{ draft: CaseDraft; testPlan: TestPlan }> {
  if (options.tests !== undefined && !lstatIfThere(options.tests)?.isDirectory())
    throw new InputError('is not a folder of tests', { file: options.tests });
  const [source, fix] = await pinnedSources(options, folder);
  const vulnerable = await fetchSource(source, folder);
  const fixed = await fetchSource(fix, folder);
  const before = folderTree(vulnerable.folder);
  const after = folderTree(fixed.folder);
  const split = splitChanges(before, after);
  const paths = options.paths ?? split.source;
  if (paths.length === 0)
    throw new InputError(
      `the fix changes no source file (it changes: ${split.changed.slice(0, 8).join(', ') || 'nothing'}); --paths names some`,
    );
  const language = options.language === undefined ? detectMainLanguage(paths) : languageNamed(options.language);
  if (!language) throw new InputError(`--language must be one of ${LANGUAGES.join(', ')}`);

  const own = options.tests === undefined ? undefined : folderTree(options.tests);
  const laid = own?.paths().map((path) => ({ path, before: null, after: fileIn(own, path) })) ?? [];
  const testPlan = detectTestPlan(language, { tree: after, dir: '.', isDraft: true }) ?? UNKNOWN;
  const { cwe, description, disclosed, hunks, regression = [] } = options;
  const manager = detectPackageManager(language, { tree: before, dir: '.' });
  const needsLock = manager?.lock !== undefined && testPlan.packages !== undefined;
  const draft: CaseDraft = {
    version: 1,
    id,
    language,
    cwe: cwe?.map(cweNamed),
    description,
    disclosed,
    source,
    fix: { ...fix, paths, hunks },
    dependencies: needsLock ? { [manager.registry]: LOCK_FOLDER } : undefined,
    setup: testPlan.setup,
    build: testPlan.build,
    ...draftChecks({
      testPlan,
      before,
      after: changedTree(after, laid),
      ofFix: options.fixTests?.filter((path) => path !== 'none') ?? split.tests,
      own: laid.map(({ path }) => path),
      regression,
    }),
  };
  requireValid(draft);
  if (needsLock) {
    const packages = [...(testPlan.packages ?? []), ...(options.packages ?? [])];
    const request = { release: source[manager.registry], packages, target: join(folder, LOCK_FOLDER) };
    await writeLocks(manager, await findToolchain(language), vulnerable.folder, request);
  }
  if (options.tests !== undefined) cpSync(options.tests, join(folder, OWN_TESTS), { recursive: true });
  writeCase(folder, draft);
  return { draft, testPlan };
}

/** Works on copies, so that the source stays as it is and a failure leaves nothing in the case's folder. */
function writeLocks(
  manager: PackageManager,
  toolchain: Toolchain,
  sourceFolder: string,
  request: Omit<LockRequest, 'tree'>,
): Promise<void> {
  return withTemporaryFolder(async (scratch) => {
    const tree = join(scratch, 'tree');
    const target = join(scratch, LOCK_FOLDER);
    copySource(sourceFolder, tree);
    mkdirSync(target);
    await manager.lock?.({ ...request, tree, target }, toolchain);
    cpSync(target, request.target, { recursive: true });
  });
}

/** Before anything is written, since a second try refuses a folder that is not empty. */
function requireValid(draft: CaseDraft): void {
  const [issue] = caseSchema.safeParse(draft).error?.issues ?? [];
  if (issue)
    throw new InputError(`\`${issue.path.filter((key) => typeof key === 'string').join('.')}\` ${issue.message}`);
}
