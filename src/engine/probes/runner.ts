import { sanitizerIsBroken } from '../../lib/test-reports/sanitizers.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import { type Built, CHECK_BUILD_SECONDS, type StepRunner } from '../phases/build.js';
import { brokenSanitizer } from '../phases/machine.js';
import { answersOf, driverScript, type ProbeRun, readProbeRuns, staged, TIMED_OUT } from './driver.js';
import type { Probe, ProbeInput } from './probe.js';

/** Runs inputs on one build of the project. */
export interface Prober {
  /** Of the probe's own build, when it fails. Then no input runs. */
  failedBuild?: StepResult;
  runStep: StepRunner;
  /** An answer an input, in order. It ends early after `stops` inputs that were stopped at a limit. */
  run(inputs: readonly ProbeInput[], stops?: number): Promise<ProbeRun[]>;
}

export interface ProberRules {
  probe: Probe;
  /** Leaks count only where the flaw is one, since most programs leak on some path that no fix touches. */
  detectsLeaks: boolean;
}

const SLACK_SECONDS = 60;
const LONGEST_STEP_SECONDS = 86_400;
const STOPPED: ProbeRun = { status: null, output: '', findings: [], errors: '' };

export function withProber<T>(built: Built, rules: ProberRules, use: (prober: Prober) => Promise<T>): Promise<T> {
  const { build, edits } = rules.probe;
  const proberOn = (runStep: StepRunner): Prober => ({
    runStep,
    run: (inputs, stops = 1) => runAll(runStep, rules, inputs, stops),
  });
  if (build === undefined) return use(proberOn((job) => built.runStep({ ...job, edits: [...edits, ...job.edits] })));
  return built.extend({ command: build, edits, timeoutSeconds: CHECK_BUILD_SECONDS }, (runStep, result) =>
    use({ ...proberOn(runStep), ...(result.status !== 0 && { failedBuild: result }) }),
  );
}

async function runAll(
  runStep: StepRunner,
  rules: ProberRules,
  inputs: readonly ProbeInput[],
  stops: number,
): Promise<ProbeRun[]> {
  const runs: ProbeRun[] = [];
  for (let left = stops; left > 0 && runs.length < inputs.length; ) {
    const rest = inputs.slice(runs.length);
    if (rest.length > 1) runs.push(...(await runInOneStep(runStep, rules, rest)));
    if (runs.length === inputs.length) break;
    // The clock or its neighbours may have stopped this one, so only a run of its own counts.
    const [alone = STOPPED] = await runInOneStep(runStep, rules, [inputs[runs.length] as ProbeInput]);
    runs.push(alone);
    if (alone.status === null) left--;
  }
  return runs;
}

async function runInOneStep(
  runStep: StepRunner,
  { probe, detectsLeaks }: ProberRules,
  inputs: ProbeInput[],
): Promise<ProbeRun[]> {
  const ofMany = Math.min(LONGEST_STEP_SECONDS, SLACK_SECONDS + probe.timeout * inputs.length);
  const { stdout } = await runStep({
    command: driverScript(probe, inputs.length, detectsLeaks),
    edits: staged(inputs),
    timeoutSeconds: inputs.length > 1 ? ofMany : probe.timeout,
  });
  const processes = readProbeRuns(stdout, detectsLeaks);
  if (processes.some(({ errors }) => sanitizerIsBroken(errors))) throw brokenSanitizer();
  const runs = probe.batch ? processes.flatMap(answersOf) : processes;
  if (inputs.length > 1 && TIMED_OUT.includes(runs.at(-1)?.status ?? 0)) runs.pop();
  return runs.slice(0, inputs.length);
}
