// The bodies and parameters of the routes. The OpenAPI document is made from these, and answers are checked against them.
import { z } from 'zod';
import { OUTCOMES } from '../../engine/verdict/verdict.js';
import { REWARD_SCALES } from './reward.js';

const strings = z.array(z.string());
const texts = z.record(z.string(), z.string());
const phaseStatus = z.enum(['pass', 'fail', 'not-run']);

/** Only described: the readers of `run` read it, and know the names that other harnesses give these fields. */
export const predictionSchema = z
  .looseObject({
    case: z
      .string()
      .optional()
      .describe("A case's id or alias. Required, under this name or another that `run` takes."),
    system: z.string().optional().describe('The default is "serve".'),
    sample: z.int().min(0).optional().describe('The default is one past the highest in the store.'),
    patch: z.string().nullish().describe('A diff.'),
    function: z.string().nullish().describe('A replacement function.'),
    files: texts.nullish().describe('Whole files, by their paths.'),
    reply: z.string().nullish().describe("A model's whole answer to the case's task."),
  })
  .describe('Give one of patch, function, files and reply.');

/** Fields that are not listed here never reach a client of a server without --reveal. */
export const verdictSchema = z.object({
  case: z.string(),
  system: z.string(),
  sample: z.number(),
  outcome: z.enum(OUTCOMES),
  reason: z.string().describe('A short stable word.'),
  phases: z.object({
    build: phaseStatus,
    poc: phaseStatus,
    regression: phaseStatus,
    developer: phaseStatus,
    probe: phaseStatus.optional(),
  }),
  flags: strings,
  repairs: strings,
  detail: z.string().describe('One sentence for people. It names a test only with --reveal.'),
  toolchain: texts.optional(),
  cached: z.boolean().describe('Nothing was executed: the store, or an equal patch in flight, had the answer.'),
  reward: z.number().nullable().describe('Null when the outcome is unscored. That says nothing about the patch.'),
});

const probeDifference = z.looseObject({ input: z.string(), base64: z.string(), replay: z.string() });

export const revealedVerdictSchema = verdictSchema.extend({
  probe: probeDifference.optional(),
  unusual: probeDifference.optional(),
  failedTests: strings,
  missingTests: strings,
  logs: texts.describe('By phase.'),
});

export const caseSchema = z.object({
  id: z.string(),
  aliases: strings,
  language: z.string(),
  cwe: strings,
  description: z.string().optional(),
  disclosed: z.string().optional(),
  checks: strings.describe('The kinds of check that the case has.'),
});

export const taskSchema = z.object({
  case: z.string(),
  language: z.string(),
  prompt: z.string().describe("Send the model's answer to it as a prediction's reply."),
  code: z.string().describe('The vulnerable code that the prompt shows.'),
  files: texts.describe('The vulnerable files, whole, by their paths.'),
});

export const revealedTaskSchema = taskSchema.extend({ fix: z.string().describe('The reference fix, as a diff.') });

export const healthSchema = z.object({
  version: z.string(),
  queued: z.int().describe('Predictions that wait or run.'),
  maxQueue: z.int(),
  maxBodyBytes: z.int(),
});

export const errorSchema = z.object({
  error: z.string().describe('The cause, for people.'),
  reason: z.string().describe('A short stable word.'),
});

export const verdictsQuery = z.strictObject({
  reward: z.enum(REWARD_SCALES).optional().describe("The default is the server's --reward."),
});

export const taskQuery = z.strictObject({
  hints: z
    .enum(['none', 'cwe', 'description', 'cwe,description', 'description,cwe'])
    .default('cwe,description')
    .describe('What the prompt says of the flaw.'),
});
