import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folderTree } from '../../../lib/diff/folder-tree.js';
import { isWithin, lstatIfThere } from '../../../lib/files.js';
import { distinct } from '../../../lib/groups.js';
import { quote } from '../../../lib/shell.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import type { TestedProject } from '../../isolation.js';
import { textIn } from '../../test-runner.js';
import { LOCKED_WHEELS } from '../pip/registry.js';

/** A folder of modules that are not the project's source. */
export interface ModuleFolder {
  /** As a step sees it. */
  path: string;
  /** `installed` ones are in the project's tree. A `site` holds the packages of the machine or the image. */
  kind: 'installed' | 'site' | 'standard';
  /** The names in it, or in a folder below it. */
  list(below?: string): string[];
  textOf(path: string): string;
}

/** An image may have its Python under either name, or only in an environment that its commands activate. */
export const PYTHON = '"$(command -v "$PATCHASSAY_PYTHON" || command -v python3 || command -v python || echo true)"';

const LIST_PATH = 'import os, sys; print("\\n".join(os.path.realpath(folder) for folder in sys.path[1:]))';
const ENVIRONMENTS = ['*', '.[!.]*', '/opt/*/envs/*'].map((place) => `${place}/lib/python*/site-packages`);
const ASK = `${PYTHON} -E -s -c ${quote(LIST_PATH)} && for site in ${ENVIRONMENTS.join(' ')}; do
  if [ -d "$site" ]; then (cd "$site" && pwd -P); fi
done`;

export async function findModuleFolders(project: TestedProject): Promise<ModuleFolder[]> {
  const lines = (await project.ask(ASK)).split('\n').filter((line) => line.startsWith('/'));
  // An editable install puts the project's own source on the path.
  const paths = lines.filter((path) => !isWithin(PROJECT, path) || isSite(path));
  return distinct([join(PROJECT, LOCKED_WHEELS), ...paths]).map((path) => {
    const isInstalled = isWithin(PROJECT, path);
    const onHost = isInstalled ? join(project.folder, path.slice(PROJECT.length)) : project.systemRoot + path;
    const kind = isInstalled ? 'installed' : kindOutside(path);
    return {
      path,
      kind,
      list: (below = '.') => listFolder(join(onHost, below)),
      textOf: (file) => textIn(folderTree(onHost), file),
    };
  });
}

function kindOutside(path: string): ModuleFolder['kind'] {
  return /\/(python[\d.]+t?|lib-dynload)$/.test(path) ? 'standard' : 'site';
}

export function isSite(path: string): boolean {
  return /\/(site|dist)-packages$/.test(path);
}

function listFolder(folder: string): string[] {
  return lstatIfThere(folder)?.isDirectory() ? readdirSync(folder) : [];
}

/** The module that an entry of such a folder is, as `a` for `a`, `a.py` and `a.cpython-311-x86_64-linux-gnu.so`. */
export function moduleOf(entry: string): string | undefined {
  return /^(\w+)(\.pyc?|(\.[\w-]+)?\.so)?$/.exec(entry)?.[1];
}
