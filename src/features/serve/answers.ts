import { decideVerdict } from '../../engine/verdict/verdict.js';
import { resultOf } from '../../runtime/executor/result.js';
import type { Database } from '../../store/database.js';
import { type GenerationTask, promptFor } from '../generate/index.js';
import { describeCandidate } from '../run/index.js';
import type { Recorded } from './recorder.js';
import { computeReward, type RewardScale } from './reward.js';

/** `run`'s line with a reward. Its schema then leaves out the fields that show a probe's input. */
export function describeVerdict(record: Recorded, scale: RewardScale): object {
  const result = resultOf(record);
  return { ...result, detail: discreetDetail(record), cached: record.cached, reward: computeReward(result, scale) };
}

export function revealVerdict(record: Recorded, scale: RewardScale, database: Database): object {
  const shown = describeCandidate(database, record);
  return { ...shown, cached: record.cached, reward: computeReward(shown, scale) };
}

/** The usual sentence may name a test or quote its output. A refusal speaks only of the patch and the vulnerable code. */
function discreetDetail({ evidence }: Recorded): string {
  const { outcome, reason, detail, decidedBy } = decideVerdict(evidence);
  if (evidence.kind === 'refused' || outcome === 'correct') return detail;
  if (outcome === 'unscored') return `no fault of the patch's (${reason}); the server's log has the cause`;
  return decidedBy ? `the ${decidedBy} phase did not pass (${reason})` : `the patch is refused (${reason})`;
}

/** The prompt is the one that `generate` sends. Only the revealing schema lets `fix` through. */
export function describeTask(task: GenerationTask, hints: readonly string[]): object {
  const { outline, language, before, files = [], diffsWith } = task.functionCase;
  const prompting = { strategy: 'zero-shot', template: undefined, hints, isCompletion: false };
  return {
    case: outline.id,
    language,
    prompt: promptFor(task, prompting, []).text,
    code: before,
    files: Object.fromEntries(files.map((file) => [file.path, file.before])),
    fix: diffsWith?.({ kind: 'patch', text: '' }).fix,
  };
}
