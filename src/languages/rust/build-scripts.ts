import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { asStrings, nodeAt, parseToml } from '../../lib/documents.js';
import { parseIn } from '../additions.js';
import { textIn } from '../test-runner.js';
import { MANIFEST } from './cargo/workspace.js';

/**
 * Cargo runs a build script again only for the files that the script reports, and otherwise reuses what it made of the
 * unpatched project. This gives the scripts that name a changed file or its folder: touching them makes them run.
 */
export function findForgetfulScripts(base: FileTree, changed: readonly string[]): string[] {
  // The compiler itself reports the sources, and a script can take minutes.
  const names = changed.filter((path) => !path.endsWith('.rs')).flatMap((path) => path.split('/'));
  if (names.length === 0) return [];
  const manifests = base.paths().filter((path) => posix.basename(path) === MANIFEST);
  return manifests.flatMap((manifest) => {
    const script = findScript(base, manifest);
    if (!base.paths().includes(script)) return [];
    const words = new Set(textIn(base, script).split(/["/]/));
    return names.some((name) => words.has(name)) ? [script] : [];
  });
}

function findScript(base: FileTree, manifest: string): string {
  const settings = nodeAt(parseIn(base, manifest, parseToml), 'package');
  const [name = 'build.rs'] = asStrings(settings.build);
  return posix.join(posix.dirname(manifest), name);
}
