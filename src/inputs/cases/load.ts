import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { REGISTRIES, REGISTRY_NAMES } from '../../languages/registries.js';
import { isWithin, unlessGone } from '../../lib/files.js';
import { readYaml } from '../../lib/tables/yaml-file.js';
import { type Case, caseSchema, checksOf } from './schema.js';
import { readTestLock } from './test-lock.js';

const NUMBER_KEYS = ['version', 'repeats', 'timeout', 'build_timeout', 'inputs'];

interface Reference {
  field: string[];
  path: string | undefined;
  kind: 'file' | 'folder';
}

/** Reads one case.yaml. A mistake is an InputError with the file, the line and the cause. */
export async function loadCase(file: string): Promise<Case> {
  const { value: spec, mistake } = await readYaml(file, caseSchema, NUMBER_KEYS);
  if (spec.probe && spec.no_probe) throw mistake(['no_probe'], 'this case has a probe; remove one of the two');
  if (spec.toolchain && spec.source.image !== undefined)
    throw mistake(['toolchain'], 'an image brings its own tools; remove this field');
  const folder = resolve(dirname(file));
  const answers: Reference[] = [
    { field: ['fix', 'patch'], path: spec.fix.patch, kind: 'file' },
    { field: ['fix', 'dir'], path: spec.fix.dir, kind: 'folder' },
    ...(spec.other_fixes ?? []).map((path): Reference => ({ field: ['other_fixes'], path, kind: 'file' })),
    ...checksOf(spec).flatMap(([name, check]): Reference[] => [
      { field: [name, 'files'], path: check.files, kind: 'folder' },
      { field: [name, 'patch'], path: check.patch, kind: 'file' },
    ]),
    { field: ['probe', 'files'], path: spec.probe?.files, kind: 'folder' },
    { field: ['probe', 'seeds'], path: spec.probe?.seeds, kind: 'folder' },
  ];
  const others: Reference[] = [
    { field: ['source', 'dir'], path: spec.source.dir, kind: 'folder' },
    ...REGISTRY_NAMES.flatMap((name): Reference[] => {
      const field = ['dependencies', name];
      const path = spec.dependencies?.[name];
      const lockFiles = REGISTRIES[name].locks?.files ?? [];
      return lockFiles.map((file) => ({ field, path: path && `${path}/${file}`, kind: 'file' }));
    }),
  ];
  for (const { field, path, kind } of [...others, ...answers]) {
    if (path === undefined) continue;
    const stats = unlessGone(() => statSync(resolve(folder, path)));
    if (!(kind === 'file' ? stats?.isFile() : stats?.isDirectory()))
      throw mistake(field, `there is no ${kind} ${path} beside this case.yaml`);
  }
  for (const { field, path } of answers) {
    if (path !== undefined && spec.source.dir && isWithin(resolve(folder, spec.source.dir), resolve(folder, path))) {
      throw mistake(field, `${path} lies inside the source, where a patch could read it; move it out`);
    }
  }
  const lockedTests = readTestLock(folder);
  return { ...spec, file, folder, ...(lockedTests && { lockedTests }) };
}
