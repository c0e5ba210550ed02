// What `mine` has decided so far, so that a second run goes on where the first ended.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { requireFreshFolder } from '../../inputs/cases/write.js';
import { InputError, writingProblem } from '../../lib/errors.js';
import { parsedJson } from '../../lib/json.js';
import { type Mined, STAGES } from './result.js';

export interface Journal {
  /** By the advisories' ids. One whose code could not be had is not among them, since other options may get it. */
  decided: ReadonlyMap<string, Mined>;
  record(result: Mined): void;
}

const JOURNAL = 'mined.jsonl';

const decidedSchema = z.looseObject({
  advisory: z.string(),
  status: z.enum(['kept', 'dropped']),
  reached: z.enum(STAGES),
});

export function openJournal(suite: string): Journal {
  const file = join(suite, JOURNAL);
  if (!existsSync(file)) requireFreshFolder(suite);
  try {
    mkdirSync(suite, { recursive: true });
    appendFileSync(file, '');
  } catch (cause) {
    throw new InputError(`cannot be written: ${writingProblem(cause)}`, { file }, { cause });
  }
  const text = readFileSync(file, 'utf8');
  // A run that was killed may have left half a line.
  if (/[^\n]$/.test(text)) appendFileSync(file, '\n');
  const results = text.split('\n').flatMap((line) => decidedSchema.safeParse(parsedJson(line)).data ?? []);
  const lasting = results.filter(({ reached }) => reached !== 'read');
  return {
    decided: new Map(lasting.map((result) => [result.advisory, result])),
    record: (result) => appendFileSync(file, `${JSON.stringify(result)}\n`),
  };
}
