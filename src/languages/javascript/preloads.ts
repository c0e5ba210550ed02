import { posix } from 'node:path';
import { asStrings } from '../../lib/documents.js';
import { fieldText, indexPaths, unquoted } from '../import-rules.js';
import type { TestedProject } from '../isolation.js';
import { findNodes, loadSyntax } from '../syntax/parser.js';
import { textIn } from '../test-runner.js';
import { resolveFile } from './imports.js';
import { PACKAGE_SCRIPTS } from './scripts/command-rules.js';

/** The settings by which Node and the runners name a file that they load themselves. */
const KEYS =
  'require|import|loader|reporters?|setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|testRunner';
const AS_A_KEY = new RegExp(`^['"]?(${KEYS}|file)['"]?$`);
const AS_AN_OPTION = new RegExp(
  `(?<=(?:^|[\\s'"=])(?:-r|--(?:test-|experimental-)?(?:${KEYS}|file))[ =])[\\w./-]+`,
  'g',
);
const SETTINGS = /^(\.mocharc.*|(jest|vitest|vite|ava)\.config\.\w+)$/;
const IN_PACKAGE_JSON = ['mocha', 'jest', 'ava'];

/** The project's files that a runner loads before the tests, whatever they are called. */
export async function findPreloads({ base, commands }: TestedProject): Promise<string[]> {
  const manifest = textIn(base, 'package.json');
  const scripts = [...commands, manifest, textIn(base, 'test/mocha.opts')];
  const named = scripts.flatMap((script) => script.match(AS_AN_OPTION) ?? []);
  for (const path of base.paths().filter((one) => SETTINGS.test(one))) {
    const text = textIn(base, path);
    named.push(...(await (/\.ya?ml$/.test(path) ? readYaml(text) : readSettings(text))));
  }
  if (IN_PACKAGE_JSON.some((key) => new RegExp(`"${key}"\\s*:\\s*\\{`).test(manifest)))
    named.push(...(await readSettings(manifest, IN_PACKAGE_JSON)));

  const index = indexPaths(base.paths());
  const files = named.flatMap((name) => resolveFile(posix.normalize(name.replace('<rootDir>', '.')), index));
  const programs = (PACKAGE_SCRIPTS.findPrograms?.(base) ?? []).flatMap((path) => resolveFile(path, index));
  return files.filter((path) => !programs.includes(path));
}

/** JSON is read as JavaScript. With `sections`, only the values of those keys count. */
async function readSettings(text: string, sections?: readonly string[]): Promise<string[]> {
  const syntax = await loadSyntax('javascript');
  return syntax.read(text.trimStart().startsWith('{') ? `(${text})` : text, (root) => {
    const places = sections
      ? findNodes(root, ['pair']).filter((pair) => sections.includes(unquoted(fieldText(pair, 'key'))))
      : [root];
    const pairs = places.flatMap((place) => findNodes(place, ['pair']));
    const settings = pairs.filter((pair) => AS_A_KEY.test(fieldText(pair, 'key')));
    const strings = settings.flatMap((pair) => findNodes(pair.childForFieldName('value') ?? pair, ['string']));
    return strings.map((literal) => unquoted(literal.text));
  });
}

async function readYaml(text: string): Promise<string[]> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(text);
  if (document.errors.length > 0) return [];
  return Object.entries(Object(document.toJS())).flatMap(([key, value]) =>
    AS_A_KEY.test(key) ? asStrings(value) : [],
  );
}
