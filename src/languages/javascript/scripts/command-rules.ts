import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { wordsOfScript } from '../../../lib/shell-commands.js';
import { soundsLikeATest } from '../../test-names.js';
import type { CommandRules } from '../../test-runner.js';
import { parseManifest, stringsIn } from '../package-json.js';

/** Follows a command into the scripts of package.json. */
export const PACKAGE_SCRIPTS: CommandRules = {
  wrappers: ['npx'],
  findPrograms(base) {
    const manifest = parseManifest(fileIn(base, 'package.json'));
    if (!manifest) return [];
    const paths = [manifest.main ?? 'index.js', manifest.bin, ...stringsIn(manifest, 'bin').values()];
    return paths.filter((path) => typeof path === 'string').map((path) => posix.normalize(path));
  },
  expandScript([program = '', ...args], base) {
    if (!/^(npm|yarn|pnpm)$/.test(program)) return undefined;
    const scripts = readScripts(base);
    return args.map((word) => scripts.get(word)).find((script) => script !== undefined);
  },
  findNamedWords({ scripts }, base) {
    if (!scripts.some((script) => /\b(npm|yarn|pnpm)\b/.test(script))) return [];
    const testScripts = [...readScripts(base)].filter(([name]) => soundsLikeATest(name));
    return testScripts.flatMap(([, script]) => wordsOfScript(script));
  },
};

function readScripts(base: FileTree): Map<string, string> {
  return stringsIn(parseManifest(fileIn(base, 'package.json')), 'scripts');
}
