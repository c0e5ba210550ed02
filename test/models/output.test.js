import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkOutput, writePredictions } from '../../src/runtime/models/output.js';
import { workspace } from '../support/workspace.js';

const out = workspace().path('out.jsonl');

test("commands with one output keep each other's rows", async () => {
  await Promise.all([checkOutput(out), checkOutput(out)]);
  await Promise.all(['a', 'b'].map((system) => writePredictions(out, [{ case: 'A', system, sample: 0 }])));
  expect(readFileSync(out, 'utf8').match(/(?<="system":")\w/g)).toEqual(['a', 'b']);
});
