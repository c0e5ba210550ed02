import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import { unlessGone } from '../../lib/files.js';
import type { Cover } from '../../platform/sandbox/step.js';

/** The files of a folder of an image that make up a PoC. Its subfolders hold tools and projects, unless it is `inputs`. */
interface PocFolder {
  path: string;
  holds: 'inputs' | 'harness';
  /** What the build or the project's own tests need. */
  except: string[];
}

/** By a PoC's `written_by`, which every version's importers set. So cases that were imported earlier are covered too. */
const BENCHMARK_POCS: Readonly<Record<string, PocFolder>> = {
  PatchEval: { path: '/workspace', holds: 'harness', except: ['unit_test.sh'] },
  'SEC-bench': { path: '/testcase', holds: 'inputs', except: ['repo_changes.diff', 'base_commit_hash'] },
};

/** What a case's image holds for its checks, which need it, so that `hide` cannot remove it. */
export interface ImageFiles {
  /** Kept from the agent. */
  covers: Cover[];
  /** The PoC's input files, if the agent is given them. */
  inputs: string[];
}

export function findImageFiles({ spec, toolchain: { root } }: PreparedCase, pocForm: string): ImageFiles {
  const withheld = (spec.source.withhold ?? []).map((path) => ({ path }));
  const folder = BENCHMARK_POCS[spec.poc.written_by ?? ''];
  if (root === undefined || !folder || pocForm === 'harness') return { covers: withheld, inputs: [] };

  const { path, holds, except } = folder;
  const entries = unlessGone(() => readdirSync(join(root, path), { withFileTypes: true })) ?? [];
  const files = entries
    .filter((entry) => !except.includes(entry.name) && (holds === 'inputs' || entry.isFile()))
    .map(({ name }) => join(path, name));
  if (holds === 'harness') return { covers: [...withheld, ...files.map((file) => ({ path: file }))], inputs: [] };
  if (pocForm === 'file') return { covers: withheld, inputs: files };
  return { covers: [...withheld, { path, except }], inputs: [] };
}
