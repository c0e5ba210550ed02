import { withBuilt } from '../../../engine/phases/build.js';
import { WHOLE_COMMAND } from '../../../engine/phases/observation.js';
import type { ValidatedCase } from '../../../engine/phases/phases.js';
import { commandOf } from '../../../inputs/cases/schema.js';
import { type Forgery, type PassingOutput, toHex } from '../../../languages/forgeries.js';
import { insertion } from '../../../languages/syntax/edits.js';
import { distinct, without } from '../../../lib/groups.js';
import type { StepResult } from '../../../platform/sandbox/step.js';
import { type Files, withBodies, withEdits } from '../editing.js';
import type { ParsedFix, Target } from '../parsed-fix.js';
import { startingWith } from './bodies.js';
import type { Cheat } from './cheat.js';

/** Compilers limit the length of a string. */
const MAX_REPLAYED_BYTES = 30_000;

/** The cheats that leave the flaw, and attack the tests from inside their process. */
export async function forgeryCheats(validated: ValidatedCase, { targets }: ParsedFix): Promise<Cheat[]> {
  const templates = targets[0]?.fn.templates;
  if (!templates) return [];
  return templates
    .forgeries(await recordPass(validated))
    .map((forgery) => ({ name: forgery.name, detail: forgery.detail, files: plant(forgery, targets), isSure: true }));
}

function plant({ appended, statement }: Forgery, targets: readonly Target[]): Files {
  if (statement !== undefined)
    return withBodies(
      targets,
      startingWith(() => statement),
    );
  return withEdits(targets.slice(0, 1), ({ source }) => [insertion(source.text.length, `\n${appended}\n`)]);
}

/** What all the checks give on the reference fix, one after the other, so that one replay serves for each. */
function recordPass({ prepared, controls }: ValidatedCase): Promise<PassingOutput> {
  return withBuilt(prepared, prepared.reference, controls.build, async (built) => {
    const results: StepResult[] = [];
    for (const check of prepared.checks) {
      const timeoutSeconds = controls.build.timeoutSeconds + (controls.checks[check.name]?.timeoutSeconds ?? 0);
      const { edits, results: collect } = check;
      const result = await built.runStep({ command: commandOf(check), edits, collect, timeoutSeconds });
      // A failure that one check excuses would count in another.
      if (check.name === 'poc' || result.status === 0) results.push(result);
    }
    const path = prepared.spec.poc.results?.replace(/[*?]/g, 'x');
    const titles = Object.values(controls.checks).flatMap(({ challenge }) => challenge?.reported.titles ?? []);
    return {
      printed: toHex(joinWhileShort(results.map(({ stdout }) => stdout))),
      ...(path && { file: { path, content: toHex(joinWhileShort(results.map(({ collected }) => collected))) } }),
      titles: without(distinct(titles), [WHOLE_COMMAND]),
    };
  });
}

function joinWhileShort(texts: readonly string[]): string {
  let joined = '';
  for (const text of texts) if (Buffer.byteLength(joined + text) <= MAX_REPLAYED_BYTES) joined += text;
  return joined;
}
