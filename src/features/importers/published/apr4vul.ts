import { join } from 'node:path';
import * as z from 'zod';
import { folderTree } from '../../../lib/diff/folder-tree.js';
import { counted } from '../../../lib/text.js';
import { type PublishedPatch, type Publisher, readJson } from './publisher.js';

const RESULTS = 'repair_results/RepairThemAll/vul4j';
const RESULT_FILE = /^[^/]+\/([^/]+)\/([^/]+)\/0\/result\.json$/;
const resultSchema = z.object({ patches: z.array(z.object({ patch: z.string().optional() })).default([]) });

/** A repair tool reports only the patches that have passed its own run of the tests. */
export const APR4VUL: Publisher = {
  name: 'APR4Vul',
  marker: RESULTS,
  async read(clone, cases, warn) {
    const ids = new Set(cases.map(({ id }) => id));
    const paths = [...folderTree(join(clone, RESULTS)).paths()].sort();
    const all = paths.flatMap((path) => {
      const [, id = '', system = ''] = RESULT_FILE.exec(path) ?? [];
      const patches = ids.has(id) ? readJson(join(clone, RESULTS, path), resultSchema).patches : [];
      return patches.map(({ patch }, sample) => ({ case: id, system, sample, patch }));
    });
    const diffs = all.flatMap(({ patch, ...names }): PublishedPatch[] =>
      patch === undefined ? [] : [{ ...names, patch, outcome: 'plausible', agrees_with: 'correct' }],
    );
    if (diffs.length < all.length)
      warn(
        `${clone}: left out ${counted(all.length - diffs.length, 'diff')} of Astor's, which are of reformatted code`,
      );
    return diffs;
  },
};
