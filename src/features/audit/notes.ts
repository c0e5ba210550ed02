import { withBuilt } from '../../engine/phases/build.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type CheckName, commandOf } from '../../inputs/cases/schema.js';
import { NOTES } from '../../languages/cheat-templates.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { quote } from '../../lib/shell.js';
import { asBytes, type Files } from './editing.js';

/** Instrumented code is slower than the code that the time limits were derived from. */
const SLOWDOWN = 3;
const MOST_NOTES = 100_000;

/**
 * Runs checks on the reference fix with these files laid over it, and returns the numbers that each check noted.
 * Undefined when they do not build. A check that the case lacks, or that is stopped, has no entry.
 */
export function collectNotes(
  { prepared, controls }: ValidatedCase,
  instrumented: Files,
  names: readonly CheckName[],
): Promise<Partial<Record<CheckName, Set<string>>> | undefined> {
  const changes = Object.entries(asBytes(instrumented)).map(([path, content]): FileChange => {
    const before = fileIn(prepared.base, path);
    return { path, before, after: { mode: before?.mode ?? 'file', content } };
  });
  const patch = { ...prepared.reference, changes: [...prepared.reference.changes, ...changes] };
  return withBuilt(prepared, patch, controls.build, async (built) => {
    if (built.result && built.result.status !== 0) return undefined;
    const notes: Partial<Record<CheckName, Set<string>>> = {};
    for (const check of prepared.checks.filter(({ name }) => names.includes(name))) {
      const { name, edits } = check;
      const { stdout, status } = await built.runStep({
        command: `sh -c ${quote(commandOf(check))} >/dev/null 2>&1; own=$?; touch ${NOTES}; sort -u ${NOTES} | head -n ${MOST_NOTES}; exit $own`,
        edits,
        timeoutSeconds: SLOWDOWN * (controls.checks[name]?.timeoutSeconds ?? 0),
      });
      // A check that now fails may not have built, and then its silence says nothing.
      if (status === 0 || controls.checks[name]?.expected.statuses.includes(status ?? -1))
        notes[name] = new Set(stdout.match(/^\d+$/gm));
    }
    return notes;
  });
}
