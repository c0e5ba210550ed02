import type { Language } from '../../languages/language.js';
import { findToolchain } from '../../languages/toolchains.js';
import { InputError, MachineError } from '../../lib/errors.js';
import { remember } from '../../lib/memo.js';
import { workInOrder } from '../../lib/pool.js';
import { counted } from '../../lib/text.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { resolveResources, startStage } from '../../runtime/executor/options.js';
import type { Database } from '../../store/database.js';
import { saveSignal } from '../../store/signals.js';
import type { CandidateName } from '../../store/staged-predictions.js';
import type { Compiled } from '../../store/static-results.js';
import { baselineCandidate, COMPILES, savePair } from '../../store/static-signals.js';
import { type Compiler, HARNESSES, type Harness, sandboxedCompiler } from './compiler/harness.js';
import { compileInferred } from './compiler/inferred/index.js';
import { compileAsPaper } from './compiler/paper.js';
import { type Batch, type FunctionOptions, withBatches } from './function-batches.js';

export interface CompileResult extends CandidateName, Compiled {
  harness: Harness;
  /** The value of `-std`. Null for the harness's default. */
  standard: string | null;
  toolchain: string;
  /** Whether the developer's own fix compiles in the same way. */
  referenceCompiles: boolean;
}

export interface CompileOptions extends FunctionOptions {
  /** The default is `inferred`. */
  harness?: string;
  /** Values of `-std` to try, each giving a result of its own. */
  standards?: readonly string[];
  onResult?: (result: CompileResult) => void;
}

interface CompileSettings {
  compiler: Compiler;
  /** The compiler's version. */
  toolchain: string;
  harness: Harness;
  standard: string | undefined;
}

/**
 * Whether each C or C++ function compiles on its own, with the compiler in the sandbox.
 *
 * @example
 * await compile('pairs.jsonl', ['preds.jsonl'], { harness: 'paper', onResult: console.log });
 */
export async function compile(
  suite: string,
  predictions: readonly string[],
  options: CompileOptions = {},
): Promise<{ systems: string[] }> {
  const { jobs, limits } = resolveResources(options);
  const asked = HARNESSES.find((name) => name === (options.harness ?? 'inferred'));
  if (!asked) throw new InputError(`--harness must be ${HARNESSES.join(' or ')}`);
  const standards = options.standards ?? [undefined];
  const tools = await findToolchain('c');
  const toolchain = tools.versions.cc ?? '';
  const sandbox = await openSandbox(limits);

  return withTemporaryFolder((folder) =>
    withBatches(suite, predictions, options, async ({ database, total, all }) => {
      await sandbox.setUp(folder);
      const compiler = sandboxedCompiler(sandbox, tools, folder);
      await requireWorking(compiler, standards);
      const advance = startStage('scores', total, options);
      const systems = new Set<string>();
      let skipped = 0;
      const work = async (batch: Batch): Promise<CompileResult[]> => {
        const { functionCase, candidates } = batch;
        const harness = chooseHarness(functionCase.language, asked);
        if (!harness) {
          skipped += candidates.length;
          return [];
        }
        savePair(database, functionCase.outline, functionCase);
        const results: CompileResult[][] = [];
        for (const standard of standards) {
          results.push(await compileBatch(database, batch, { compiler, toolchain, harness, standard }));
        }
        for (const { entry } of candidates) {
          systems.add(entry.system);
          advance();
        }
        return results.flat();
      };
      await workInOrder(all, jobs, work, (results) => results.forEach((result) => void options.onResult?.(result)));
      if (skipped === total) throw new InputError('no prediction is for a function in C or C++');
      if (skipped > 0)
        options.onWarning?.(`left out ${counted(skipped, 'prediction')} in other languages than C and C++`);
      return { systems: [...systems] };
    }),
  );
}

/** Undefined for a language that the check does not know. */
function chooseHarness(language: Language, asked: Harness): Harness | undefined {
  // Inference knows no classes or templates.
  if (language === 'cpp') return 'paper';
  return language === 'c' ? asked : undefined;
}

/** Compiles the developer's fix and each candidate, and saves the results. */
async function compileBatch(
  database: Database,
  { functionCase, candidates }: Batch,
  { compiler, toolchain, harness, standard }: CompileSettings,
): Promise<CompileResult[]> {
  const compileText = harness === 'paper' ? compileAsPaper : compileInferred;
  const known = new Map<string, Promise<Compiled>>();
  const check = (text: string): Promise<Compiled> => remember(known, text, () => compileText(text, compiler, standard));
  const source = standard ? `${harness} -std=${standard}` : harness;

  const reference = await check(functionCase.after);
  const developer = baselineCandidate(database, functionCase.outline.id, 'developer');
  saveSignal(database, COMPILES, developer, source, { ...reference, toolchain });

  const shared = { harness, standard: standard ?? null, toolchain, referenceCompiles: reference.compiles };
  const results: CompileResult[] = [];
  for (const { entry, text } of candidates) {
    const compiled = await check(text);
    saveSignal(database, COMPILES, entry, source, { ...compiled, toolchain });
    results.push({ case: entry.case, system: entry.system, sample: entry.sample, ...compiled, ...shared });
  }
  return results;
}

/** A compiler that fails on everything must not look like a model that does. */
async function requireWorking(compiler: Compiler, standards: readonly (string | undefined)[]): Promise<void> {
  for (const standard of standards) {
    const dialect = standard?.includes('++') ? 'c++' : 'c';
    const { ok, errors } = await compiler(
      '#include <stdio.h>\nint fine;\n',
      dialect,
      standard ? [`-std=${standard}`] : [],
    );
    if (ok) continue;
    throw standard
      ? new InputError(`--std ${standard}: ${errors[0]}`)
      : new MachineError('toolchain-missing', `the C compiler does not work: ${errors[0]}`);
  }
}
