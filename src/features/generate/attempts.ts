import type { Pair } from '../../inputs/corpora/pair.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { codeTokensOf } from '../../languages/syntax/lexer.js';
import { without } from '../../lib/groups.js';
import type { Model, Reply, Request } from '../../platform/providers/model.js';
import type { Caller } from '../../runtime/models/model-client.js';
import type { Spent } from '../../store/origins.js';
import { textOf } from '../signals/index.js';
import type { Feedback } from './feedback.js';
import { type Prompting, promptFor, type Retry } from './prompts.js';
import { submissionOf, type Task } from './task.js';

export interface Method {
  model: Model;
  caller: Caller;
  prompting: Prompting;
  sampling: Pick<Request, 'maxTokens' | 'temperature' | 'topP'>;
  rounds: number;
  feedback: Feedback | undefined;
  isDryRun: boolean;
}

/** A sample as it stands after one round. */
export interface Attempt {
  submission: Submission;
  reply: Reply;
  /** In this round and those before it. */
  spent: Spent;
  /** Known only in a feedback loop. */
  checked?: { passes: boolean; deleted: number };
}

/** One for each round. An attempt that passes stands for the later rounds too. The list ends where a reply is missing. */
export async function attemptsAt(
  task: Task,
  examples: readonly Pair[],
  sample: number,
  method: Method,
): Promise<Attempt[]> {
  const { model, caller, prompting, sampling, rounds, feedback } = method;
  const [attempts, replies]: [Attempt[], Reply[]] = [[], []];
  let retry: Retry | undefined;
  for (let round = 0; round <= rounds; round++) {
    const { text, fence } = promptFor(task, prompting, examples, retry);
    const request = {
      prompt: text,
      ...sampling,
      ...(prompting.isCompletion && { isCompletion: true }),
      ...(fence && { stop: [`\n${fence}`] }),
    };
    const reply = await caller.call(model, request, [task.subject.outline.id, sample, round]);
    if (method.isDryRun && !(reply && feedback)) caller.expect(model, request, rounds - round);
    if (!reply) break;
    replies.push(reply);
    const closing = reply.finish === 'cut-off' ? '' : `\n${fence}`;
    const submission = submissionOf(task, { ...reply, text: fence ? `${fence}\n${reply.text}${closing}` : reply.text });
    const attempt: Attempt = { submission, reply, spent: caller.spentOn(model, replies) };
    attempts.push(attempt);
    if (!feedback) break;
    const problem = await feedback(task, submission);
    attempt.checked = { passes: problem === undefined, deleted: await shareDeleted(task, submission) };
    if (problem === undefined) return [...attempts, ...Array<Attempt>(rounds - round).fill(attempt)];
    retry = {
      code: submission.kind === 'files' ? Object.values(submission.files).join('\n') : submission.text,
      problem,
    };
  }
  return attempts;
}

/** Of the vulnerable code's tokens, the share that the attempt no longer has. */
async function shareDeleted({ subject }: Task, submission: Submission): Promise<number> {
  const tokens = (code: string): string[] => codeTokensOf(code, subject.language).map(({ text }) => text);
  const before = tokens(subject.before);
  return without(before, tokens((await textOf(subject, submission)).text)).length / Math.max(1, before.length);
}
