import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { UNKNOWN_PROJECT } from '../../languages/main-language.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import { lstatIfThere } from '../../lib/files.js';
import { runGit } from '../../platform/fetch/git.js';
import { detectProjectKind } from './project-kind.js';
import { findRepository } from './repository.js';
import { SETTINGS_FILE } from './settings.js';

/** Writes a patchassay.yaml that changes nothing yet, with what the gate would do in its comments. Returns its path. */
export async function initGate(dir = '.'): Promise<string> {
  await findRepository(dir);
  const file = join(dir, SETTINGS_FILE);
  if (lstatIfThere(file)) throw new InputError('is there already, and nothing is overwritten', { file });
  const tracked = (await runGit(['ls-files', '-z'], dir)).stdout.split('\0').filter(Boolean);
  const tree = folderTree(dir, tracked);
  const { language, testPlan } = detectProjectKind({ tree, dir: '.' }, [], {}) ?? {};
  const test = {
    run: testPlan?.test([], tree) ?? './run-tests',
    report: testPlan?.report ?? 'exit',
    results: testPlan?.results,
  };
  const entries: [string, object][] = [
    [
      testPlan
        ? `Found by itself (${testPlan.name}). Set one only to change it.`
        : 'No known build system was found. Set these.',
      { language: language ?? UNKNOWN_PROJECT.language, build: testPlan?.build ?? UNKNOWN_PROJECT.build, test },
    ],
    ['More options for the build that was found.', { build_options: '-DNAME=OFF' }],
    ['Runs once, on the base, with a network.', { setup: testPlan?.setup ?? UNKNOWN_PROJECT.setup }],
    ['More packages that the tests need.', { packages: ['NAME'] }],
    ["How often the branch's tests must agree, and the seconds that one run may take.", { repeats: 3, timeout: 600 }],
    ['More paths that belong to the tests. "!PATH" says that one is source.', { protect: ['fixtures'] }],
    ['Tests of the base that a branch may break.', { accept: ['the name of a test'] }],
    [
      'Lists the inputs whose behaviour a branch changes.',
      { probe: { seeds: 'test/seeds', run: './replay "$INPUT"' } },
    ],
  ];
  const parts = entries.map(
    ([comment, value]) => `# ${comment}\n${stringify(value, { lineWidth: 0 }).replace(/^(?=.)/gm, '# ')}`,
  );
  const heading = '# Settings of `patchassay gate`. It reads them from the base, so commit them there.\nversion: 1\n';
  writeFileSync(file, [heading, ...parts].join('\n'), { flag: 'wx' });
  return file;
}
