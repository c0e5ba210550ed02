import { join } from 'node:path';
import * as z from 'zod';
import type { Case } from '../../../inputs/cases/schema.js';
import { caseMatcher } from '../../../inputs/predictions/readers/case-matcher.js';
import { folderTree } from '../../../lib/diff/folder-tree.js';
import { nameIn } from '../../../lib/tables/cells.js';
import { readRows } from '../../../lib/tables/index.js';
import { optionalField } from '../importer.js';
import { type PublishedPatch, type Publisher, readJson } from './publisher.js';

const LOGS = 'patcheval/log';
/** By CVE, each attempt of a model. The leaderboard counts the first. */
const modelLogSchema = z.array(
  z.record(z.string(), z.array(z.object({ epoch: z.int().min(1), diff_content: z.string().nullish() }))),
);

/** The logs of its leaderboard hold patches, and no outcomes. */
export const PATCHEVAL: Publisher = {
  name: 'PatchEval',
  marker: LOGS,
  async read(clone, cases) {
    const logs = [...folderTree(join(clone, LOGS)).paths()].filter((path) => /jsonl?$/.test(path)).sort();
    const patches: PublishedPatch[] = [];
    for (const path of logs) {
      const file = join(clone, LOGS, path);
      const system = path.replace(/^(agent|llm)\/|\.?jsonl?$/g, '');
      const attempts = path.startsWith('llm/') ? readModelLog(file) : await readAgentLog(file);
      patches.push(...forCases(attempts, cases, file).map((attempt) => ({ ...attempt, system })));
    }
    return patches;
  },
};

type Attempt = Pick<PublishedPatch, 'case' | 'sample' | 'patch'>;

function readModelLog(file: string): Attempt[] {
  const byCve = readJson(file, modelLogSchema).flatMap((entry) => Object.entries(entry));
  return byCve.flatMap(([id, attempts]) => {
    const first = attempts.find(({ epoch, diff_content }) => epoch === 1 && typeof diff_content === 'string');
    return { case: id, sample: 0, patch: first?.diff_content ?? '' };
  });
}

async function readAgentLog(file: string): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for await (const row of readRows(file, { columns: ['cve', 'image_name', 'fix_patch'] })) {
    const id = nameIn(row, ['cve', 'image_name']) ?? '';
    attempts.push({ case: id, sample: 0, patch: optionalField(row, 'fix_patch') ?? '' });
  }
  return attempts;
}

function forCases(attempts: readonly Attempt[], cases: readonly Case[], file: string): Attempt[] {
  const match = caseMatcher(cases);
  return attempts.flatMap((attempt) => {
    const id = match(attempt.case, { file });
    return id === undefined ? [] : { ...attempt, case: id };
  });
}
