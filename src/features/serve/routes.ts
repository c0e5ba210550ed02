import type { Context } from 'hono';
import { z } from 'zod';
import { VERSION } from '../../lib/installation.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import type { Database } from '../../store/database.js';
import { describeTask, describeVerdict, revealVerdict } from './answers.js';
import type { Backlog } from './backlog.js';
import type { ServerSettings } from './options.js';
import { readBody } from './read-body.js';
import { RequestError } from './request-error.js';
import { type Route, readQuery } from './route.js';
import * as schemas from './schemas.js';
import { describeUnknownCase, type ServedCases } from './served-cases.js';
import type { VerdictService } from './verdict-service.js';

export interface ServerParts {
  settings: ServerSettings;
  cases: ServedCases;
  service: VerdictService;
  backlog: Backlog;
  database: Database;
}

export function listRoutes(parts: ServerParts): Route[] {
  const { settings, cases, backlog } = parts;
  const { reveal, maxQueue, maxBodyBytes } = settings;
  const verdict = reveal ? schemas.revealedVerdictSchema : schemas.verdictSchema;
  return [
    {
      method: 'post',
      path: '/v1/verdicts',
      name: 'judge',
      summary: 'Grades one prediction, or a list of them. A list is answered by a list in the same order.',
      query: schemas.verdictsQuery,
      body: z.union([schemas.predictionSchema, z.array(schemas.predictionSchema).max(maxQueue)]),
      answer: z.union([verdict, z.array(verdict)]),
      errors: {
        413: `The body is over ${maxBodyBytes} bytes, or the list is longer than ${maxQueue}.`,
        429: `The queue would be longer than ${maxQueue}. Try again after Retry-After seconds.`,
      },
      handle: (context) => answerPredictions(context, parts),
    },
    {
      method: 'get',
      path: '/v1/cases',
      name: 'listCases',
      summary: 'Lists the cases.',
      answer: z.array(schemas.caseSchema),
      handle: () => cases.all.map(outlineOf),
    },
    {
      method: 'get',
      path: '/v1/cases/{id}/task',
      name: 'getTask',
      summary: 'Gives a prompt with the vulnerable code.',
      query: schemas.taskQuery,
      answer: reveal ? schemas.revealedTaskSchema : schemas.taskSchema,
      errors: { 404: 'No such case is served.' },
      handle: (context) => answerTask(context, parts),
    },
    {
      method: 'get',
      path: '/v1/health',
      name: 'getHealth',
      summary: 'Gives the version, the length of the queue and the limits.',
      answer: schemas.healthSchema,
      handle: () => ({ version: VERSION, queued: backlog.length, maxQueue, maxBodyBytes }),
    },
  ];
}

async function answerPredictions(context: Context, parts: ServerParts): Promise<unknown> {
  const { settings, service, backlog, database } = parts;
  const { reward = settings.reward } = readQuery(context, schemas.verdictsQuery);
  const encoding = context.req.header('content-encoding') ?? 'identity';
  if (encoding !== 'identity') throw new RequestError(400, 'the body must not be compressed; send no Content-Encoding');
  const body = Buffer.from(await context.req.arrayBuffer());
  const { predictions, isList } = await readBody(body, settings.maxQueue);
  const size = { predictions: predictions.length, bytes: body.length };
  const records = await backlog.accept(size, () => service.judge(predictions, context.req.raw.signal));
  const verdicts = records.map((record) =>
    settings.reveal ? revealVerdict(record, reward, database) : describeVerdict(record, reward),
  );
  return isList ? verdicts : verdicts[0];
}

async function answerTask(context: Context, { cases }: ServerParts): Promise<unknown> {
  const { hints } = readQuery(context, schemas.taskQuery);
  const id = context.req.param('id') ?? '';
  const spec = cases.find(id, { file: 'path' });
  if (!spec) throw new RequestError(404, describeUnknownCase(id));
  return describeTask(await cases.task(spec), hints.split(','));
}
