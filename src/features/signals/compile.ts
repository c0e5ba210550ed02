import { findToolchain } from '../../languages/toolchains.js';
import { InputError, MachineError } from '../../lib/errors.js';
import { remember } from '../../lib/memo.js';
import { workInOrder } from '../../lib/pool.js';
import { counted } from '../../lib/text.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { resolveResources, startStage } from '../../runtime/executor/options.js';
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
      const work = async ({ functionCase, candidates }: Batch): Promise<CompileResult[]> => {
        if (!['c', 'cpp'].includes(functionCase.language)) {
          skipped += candidates.length;
          return [];
        }
        // Inference knows no classes or templates.
        const harness = functionCase.language === 'cpp' ? 'paper' : asked;
        const results: CompileResult[] = [];
        savePair(database, functionCase.outline, functionCase);
        for (const standard of standards) {
          const known = new Map<string, Promise<Compiled>>();
          const check = (text: string): Promise<Compiled> =>
            remember(known, text, () =>
              (harness === 'paper' ? compileAsPaper : compileInferred)(text, compiler, standard),
            );
          const source = [harness, standard].filter(Boolean).join(' -std=');
          const reference = await check(functionCase.after);
          saveSignal(database, COMPILES, baselineCandidate(database, functionCase.outline.id, 'developer'), source, {
            ...reference,
            toolchain,
          });
          for (const { entry, text } of candidates) {
            const compiled = await check(text);
            saveSignal(database, COMPILES, entry, source, { ...compiled, toolchain });
            systems.add(entry.system);
            const name = { case: entry.case, system: entry.system, sample: entry.sample };
            results.push({
              ...name,
              ...compiled,
              harness,
              standard: standard ?? null,
              toolchain,
              referenceCompiles: reference.compiles,
            });
          }
        }
        candidates.forEach(advance);
        return results;
      };
      await workInOrder(all, jobs, work, (results) => results.forEach((result) => void options.onResult?.(result)));
      if (skipped === total) throw new InputError('no prediction is for a function in C or C++');
      if (skipped > 0)
        options.onWarning?.(`left out ${counted(skipped, 'prediction')} in other languages than C and C++`);
      return { systems: [...systems] };
    }),
  );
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
