// What follows a pass. Neither list changes the verdict, so a fault in them is only a note.
import { classifyFault } from '../../engine/verdict/faults.js';
import { compareBehaviour } from './behaviour.js';
import type { GateEvidence } from './evidence.js';
import type { EnterPhase } from './phases.js';
import { revertEachHunk } from './pinning.js';
import type { GateResult } from './result.js';

export type Extras = Pick<GateResult, 'hunks' | 'probe' | 'notes'>;

export async function gatherExtras(evidence: GateEvidence, jobs: number, enter: EnterPhase): Promise<Extras> {
  const { base, branch, fix, regression } = evidence;
  const extras: Extras = { hunks: [], notes: [] };
  const orNote = (what: string) => (error: unknown) =>
    void extras.notes.push(`${what}: ${classifyFault(error).detail}.`);
  if (base && fix?.kind === 'shown') {
    enter('hunks');
    const reverting = revertEachHunk(base, branch, fix, { jobs, accepted: regression?.accepted ?? [] });
    extras.hunks = (await reverting.catch(orNote('No hunk was reverted'))) ?? [];
  }
  if (base?.probe) {
    enter('probe');
    extras.probe = await compareBehaviour(base, base.probe, branch.code).catch(orNote('The probe did not run'));
  }
  return extras;
}
