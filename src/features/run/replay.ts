import { readFileSync, statSync } from 'node:fs';
import { admitSubmission } from '../../engine/admission/submission.js';
import { withBuilt } from '../../engine/phases/build.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type Patch, resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { Difference } from '../../engine/probes/behaviour.js';
import { type Comparison, compare, rulesOf, withVersions } from '../../engine/probes/comparison.js';
import type { ProbeRun } from '../../engine/probes/driver.js';
import { MAX_INPUT_BYTES, type ProbeInput, quoted } from '../../engine/probes/probe.js';
import { withProber } from '../../engine/probes/runner.js';
import { selectCases } from '../../inputs/cases/filter.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { InputError, MachineError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { validateCase } from '../../runtime/executor/case-validation.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { findingOf, unusualFindingOf } from '../../runtime/executor/result.js';
import { withChosenToolchain } from '../../runtime/executor/toolchain-choice.js';
import { getBlob } from '../../store/blobs.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { type RunRecord, readRuns } from '../../store/runs.js';
import { findCandidate, type ShowOptions } from './show.js';

export interface ReplayOptions extends ShowOptions {
  /** A file to run in place of the input that the probe found. */
  input?: string;
  /** Where the case is now. The default is the suite of the run. */
  suite?: string;
}

export interface ReplayedSide {
  /** Null when it was stopped at a limit. */
  status: number | null;
  output: string;
  errors: string;
}

export interface Replayed extends Record<'vulnerable' | 'reference' | 'candidate', ReplayedSide> {
  /** In quotes and with escapes. */
  input: string;
  /** `unjudged` when the reference fix fails on the input too. */
  result: Difference | 'agrees' | 'unjudged';
}

/** Runs a probe's input on the vulnerable code, the reference fix and a stored candidate, each in the sandbox. */
export async function replay(caseId: string, system: string, options: ReplayOptions = {}): Promise<Replayed> {
  const database = Database.open(options.store ?? DEFAULT_STORE, 'existing');
  try {
    const record = findCandidate(database, caseId, system, options.sample);
    const finding = findingOf(record) ?? unusualFindingOf(record);
    const input = options.input === undefined ? finding?.input : readInput(options.input);
    if (input === undefined) throw new InputError('no probe found a difference in this candidate; give an --input');
    const run = readRuns(database).find(({ id }) => id === record.run) as RunRecord;
    const everyCase = await loadSuite(options.suite ?? run.suite);
    const spec = withChosenToolchain(selectCases(everyCase, { ids: [record.case] }), run)[0] as Case;
    if (!spec.probe) throw new InputError('has no probe', { file: spec.file });

    const sandbox = await openSandbox(run.limits, { store: database, cases: everyCase });
    const validation = await validateCase(spec, sandbox, database, 'reuse');
    if (validation.fault) throw new MachineError(validation.fault.reason, validation.fault.detail);
    const admission = await admitSubmission(validation, JSON.parse(getBlob(database, record.submission)), run.strict);
    if (admission.refusal) throw new InputError(`this candidate cannot run: ${admission.refusal.detail}`);
    const all = validation.controls.probe?.inputs.map((one) => one.input) ?? [];
    const earlier =
      options.input === undefined && !finding?.isAlone ? all.slice(0, Math.max(0, all.indexOf(input))) : [];
    const patch = await resolvePatch(admission.changes, validation.prepared);
    const isUnusual = input === unusualFindingOf(record)?.input;
    return await runOnAllThree(validation, patch, [...earlier, input], isUnusual);
  } finally {
    database.close();
  }
}

function readInput(file: string): ProbeInput {
  const content = unlessGone(() => (statSync(file).isFile() ? readFileSync(file) : undefined));
  if (!content) throw new InputError('is not a file', { file });
  if (content.length > MAX_INPUT_BYTES) throw new InputError(`is larger than ${MAX_INPUT_BYTES / 1024} KiB`, { file });
  return content.toString('latin1');
}

/** Reports the last of the inputs. */
function runOnAllThree(
  validated: ValidatedCase,
  patch: Patch,
  inputs: readonly ProbeInput[],
  isUnusual: boolean,
): Promise<Replayed> {
  const sideOf = ({ status, output, errors }: ProbeRun): ReplayedSide => {
    const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
    return { status, output: asText(output), errors: asText(errors) };
  };
  return withVersions(validated, (versions) =>
    withBuilt(validated.prepared, patch, validated.controls.build, (built) =>
      withProber(built, rulesOf(validated), async (prober): Promise<Replayed> => {
        if (built.result?.status || prober.failedBuild) throw new InputError('this candidate does not build');
        const compared = await compare(versions, prober, inputs, isUnusual);
        const { input, base, reference, demand, candidate, difference } = compared.at(-1) as Comparison;
        return {
          input: quoted(input),
          result: demand ? (difference ?? 'agrees') : 'unjudged',
          vulnerable: sideOf(base),
          reference: sideOf(reference),
          candidate: sideOf(candidate),
        };
      }),
    ),
  );
}
