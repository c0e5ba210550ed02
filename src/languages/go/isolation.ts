import { posix } from 'node:path';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { without } from '../../lib/groups.js';
import { once } from '../../lib/memo.js';
import type { Isolation, TestedProject } from '../isolation.js';
import { textIn } from '../test-runner.js';

/**
 * Go takes the main module's packages from its tree alone, so there is no copy to hide. But go.mod and vendor/ say
 * where the tests' libraries come from.
 */
export function isolateGo(project: TestedProject): Isolation {
  const { base, isProtected } = project;
  const program = once(() =>
    base
      .paths()
      .filter((path) => path.endsWith('.go') && !path.startsWith('vendor/') && !isProtected(path))
      .map((path) => textIn(base, path)),
  );
  const isForTestsAlone = (module: string): boolean => {
    const importsIt = (text: string): boolean => text.includes(`"${module}"`) || text.includes(`"${module}/`);
    return [...project.tests().values()].some(importsIt) && !program().some(importsIt);
  };
  return {
    findStandIns: async (changes) =>
      changes.filter((change) => redirectedBy(change).some(isForTestsAlone)).map(({ path }) => path),
  };
}

function redirectedBy({ path, before, after }: FileChange): string[] {
  if (path.startsWith('vendor/')) return [posix.dirname(path).slice('vendor/'.length)];
  if (posix.basename(path) !== 'go.mod') return [];
  const added = without(replacementsIn(after), replacementsIn(before));
  return added.map((line) => line.split(' ')[0] ?? '');
}

function replacementsIn(file: FileState | null): string[] {
  const lines = bytesAsText(file).split('\n');
  const words = lines.map((line) => line.replace(/\/\/.*/, '').match(/=>|[^\s"`()=]+/g) ?? ([] as string[]));
  return words.filter((line) => line.includes('=>')).map((line) => without(line, ['replace']).join(' '));
}
