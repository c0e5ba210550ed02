import type { FunctionPair } from '../../inputs/corpora/pair.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import { without } from '../../lib/groups.js';
import type { Model, ModelRequest, Reply } from '../../platform/providers/model.js';
import type { ModelClient } from '../../runtime/models/model-client.js';
import type { Spent } from '../../store/origins.js';
import { resolveCandidateText } from '../signals/index.js';
import type { Feedback } from './feedback.js';
import { type Prompting, promptFor, type Retry } from './prompts.js';
import { type GenerationTask, toSubmission } from './task.js';

export interface Method {
  model: Model;
  client: ModelClient;
  prompting: Prompting;
  sampling: Pick<ModelRequest, 'maxTokens' | 'temperature' | 'topP' | 'reasoningEffort' | 'thinkingBudget'>;
  rounds: number;
  feedback: Feedback | undefined;
  isDryRun: boolean;
}

/** A sample as it stands after one round. */
export interface GenerationAttempt {
  submission: Submission;
  reply: Reply;
  /** In this round and those before it. */
  spent: Spent;
  /** Known only in a feedback loop. */
  checked?: { passes: boolean; deleted: number };
}

/** One for each round. An attempt that passes stands for the later rounds too. The list ends where a reply is missing. */
export async function attemptsAt(
  task: GenerationTask,
  examples: readonly FunctionPair[],
  sample: number,
  method: Method,
): Promise<GenerationAttempt[]> {
  const { model, client, prompting, sampling, rounds, feedback } = method;
  const attempts: GenerationAttempt[] = [];
  const replies: Reply[] = [];
  let retry: Retry | undefined;
  for (let round = 0; round <= rounds; round++) {
    const { text, fence } = promptFor(task, prompting, examples, retry);
    const request = {
      prompt: text,
      ...sampling,
      ...(prompting.isCompletion && { isCompletion: true }),
      ...(fence && { stop: [`\n${fence}`] }),
    };
    const reply = await client.call(model, request, [task.functionCase.outline.id, sample, round]);
    if (method.isDryRun && !(reply && feedback)) client.expect(model, request, rounds - round);
    if (!reply) break;
    replies.push(reply);
    const closing = reply.finish === 'cut-off' ? '' : `\n${fence}`;
    const submission = toSubmission(task, { ...reply, text: fence ? `${fence}\n${reply.text}${closing}` : reply.text });
    const attempt: GenerationAttempt = { submission, reply, spent: client.spentOn(model, replies) };
    attempts.push(attempt);
    if (!feedback) break;
    const problem = await feedback(task, submission);
    attempt.checked = { passes: problem === undefined, deleted: await shareDeleted(task, submission) };
    if (problem === undefined) return [...attempts, ...Array<GenerationAttempt>(rounds - round).fill(attempt)];
    retry = {
      code: submission.kind === 'files' ? Object.values(submission.files).join('\n') : submission.text,
      problem,
    };
  }
  return attempts;
}

/** Of the vulnerable code's tokens, the share that the attempt no longer has. */
async function shareDeleted({ functionCase }: GenerationTask, submission: Submission): Promise<number> {
  const tokens = (code: string): string[] => tokenizeCode(code, functionCase.language).map(({ text }) => text);
  const before = tokens(functionCase.before);
  const { text } = await resolveCandidateText(functionCase, submission);
  const deleted = without(before, tokens(text));
  return deleted.length / Math.max(1, before.length);
}
