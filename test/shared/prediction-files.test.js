import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readPredictions } from '../../src/inputs/predictions/readers/index.js';

const folder = fileURLToPath(new URL('../../../shared/data/agent-patches', import.meta.url));
const files = readdirSync(folder)
  .filter((name) => name.endsWith('.jsonl'))
  .map((name) => join(folder, name));

// Read the plain way, as the reference.
const rows = files.flatMap((file) =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((text, index) => {
      const row = JSON.parse(text);
      const [id] = /CVE-\d+-\d+/.exec((row.cve ?? row.image_name).toUpperCase());
      return { id, file, line: index + 1, patch: row.fix_patch };
    }),
);

async function read(ids) {
  const predictions = [];
  const warnings = [];
  const cases = ids.map((id) => ({ id, aliases: [] }));
  for await (const prediction of readPredictions(files, cases, (message) => warnings.push(message))) {
    predictions.push(prediction);
  }
  return { predictions, warnings };
}

test('every published PatchEval row becomes one prediction, with its patch unchanged', async () => {
  const { predictions, warnings } = await read([...new Set(rows.map(({ id }) => id))]);
  expect(predictions).toHaveLength(2720);
  expect(predictions.filter(({ submission }) => submission.text !== '')).toHaveLength(2201);
  expect(predictions).toEqual(
    rows.map(({ id, file, line, patch }) => ({
      case: id,
      system: basename(file, '.jsonl'),
      sample: 0,
      submission: { kind: 'patch', text: patch.trim() === '' ? '' : patch },
      place: { file, line },
    })),
  );
  expect(warnings).toEqual([]);
});

test('a suite of one case takes its rows, and each file gives one warning for the rest', async () => {
  const { predictions, warnings } = await read(['CVE-2021-21384']);
  expect(predictions).toHaveLength(rows.filter(({ id }) => id === 'CVE-2021-21384').length);
  expect(warnings).toHaveLength(files.length);
  const skipped = warnings.reduce((sum, warning) => sum + Number(/skipped (\d+)/.exec(warning)[1]), 0);
  expect(skipped + predictions.length).toBe(2720);
});
