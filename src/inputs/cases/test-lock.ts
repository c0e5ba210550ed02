import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { parsedJson } from '../../lib/json.js';
import { writeOutput } from '../../lib/output-file.js';
import { CHECK_NAMES, type TestLock } from './schema.js';

export const TEST_LOCK = 'tests.lock';

const lockSchema = z.partialRecord(z.enum(CHECK_NAMES), z.array(z.string()));

export function readTestLock(caseFolder: string): TestLock | undefined {
  const file = join(caseFolder, TEST_LOCK);
  const bytes = unlessGone(() => readFileSync(file));
  if (bytes === undefined) return undefined;
  const { data } = lockSchema.safeParse(parsedJson(new TextDecoder().decode(bytes)));
  if (data) return data;
  throw new InputError('is no list of tests for each check; remove it, and write it anew with `check --lock`', {
    file,
  });
}

export function writeTestLock(caseFolder: string, lock: TestLock): void {
  writeOutput(join(caseFolder, TEST_LOCK), `${JSON.stringify(lock, null, 2)}\n`);
}
