import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../lib/errors.js';
import { PACKAGE_ROOT } from '../../lib/installation.js';
import { loadCase } from './load.js';
import type { Case } from './schema.js';

/** `suite` is `bundled`, a folder of cases, one case's folder, or a case.yaml. */
export async function loadSuite(suite: string): Promise<Case[]> {
  const cases: Case[] = [];
  const owners = new Map<string, Case>();
  for (const file of findCaseFiles(suite === 'bundled' ? join(PACKAGE_ROOT, 'suites', 'bundled') : suite)) {
    const loaded = await loadCase(file);
    const twin = owners.get(loaded.id.toLowerCase());
    if (twin) throw new InputError(`id: ${loaded.id} is also the id of ${twin.file}`, { file });
    owners.set(loaded.id.toLowerCase(), loaded);
    cases.push(loaded);
  }
  return cases;
}

/** A name for the suite that holds in any working folder. */
export function lastingName(suite: string): string {
  return suite === 'bundled' ? suite : resolve(suite);
}

function findCaseFiles(path: string): string[] {
  if (!existsSync(path)) throw new InputError('no such suite; give a folder of cases, or `bundled`', { file: path });
  if (!statSync(path).isDirectory()) {
    if (/\.ya?ml$/i.test(path)) return [path];
    throw new InputError('is not a suite; the first argument must be a folder of cases, or `bundled`', {
      file: path,
    });
  }
  const own = caseFileIn(path);
  if (own.length > 0) return own;
  const names = readdirSync(path).sort();
  const files = names.flatMap((name) => caseFileIn(join(path, name)));
  if (files.length === 0)
    throw new InputError('holds no case; a suite has a FOLDER/case.yaml for each', { file: path });
  return files;
}

function caseFileIn(folder: string): string[] {
  return ['case.yaml', 'case.yml']
    .map((name) => join(folder, name))
    .filter((file) => existsSync(file))
    .slice(0, 1);
}
