import { posix } from 'node:path';
import { asStrings, nodeAt, parseXml } from '../../../lib/documents.js';
import { foldersUpFrom } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import { parseIn } from '../../additions.js';
import type { ProjectLocation } from '../../package-manager.js';
import { POM } from './pom.js';

/** Plugins that check the text of a project or need its history, and that would stop a build before its tests. */
export const WITHOUT_LINTERS = [
  'rat',
  'license',
  'checkstyle',
  'spotless.check',
  'formatter',
  'enforcer',
  'jacoco',
  'animal.sniffer',
  'maven.gitcommitid',
  'maven.buildNumber',
]
  .map((plugin) => `-D${plugin}.skip=true`)
  .join(' ');

/** For a command that starts in `from`. A module is built with those of its reactor that it needs. */
export function reactorOptions({ tree, dir }: ProjectLocation, from: string): string[] {
  let root = dir;
  for (const folder of foldersUpFrom(dir).slice(1)) {
    const modules = nodeAt(parseIn(tree, posix.join(folder, POM), parseXml), 'project', 'modules').module;
    if (asStrings(modules).some((module) => posix.join(folder, module, '.') === root)) root = folder;
  }
  const file = root === from ? [] : ['-f', quote(posix.relative(from, posix.join(root, POM)))];
  return root === dir ? file : [...file, '-am', '-pl', quote(`./${posix.relative(root, dir)}`)];
}
