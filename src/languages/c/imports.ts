import { posix } from 'node:path';
import { fieldText, hasAncestor, type ImportRules, type PathIndex, textsOf, unquoted } from '../import-rules.js';
import { findNodes, type Node } from '../syntax/parser.js';
import { BUILD_FILES } from './build-files.js';

const DECLARES_A_TEST = /^\s*(TEST(_[FP]|_CASE)?|START_TEST|BOOST_AUTO_TEST_CASE|SCENARIO)\s*\(/m;

export const cImports: ImportRules = {
  findImports({ path, root }, project) {
    const headers = findNodes(root, ['preproc_include'])
      .filter((include) => !hasAncestor(include, isOnlyForTests))
      .flatMap((include) => resolveHeader(fieldText(include, 'path'), path, project));
    // The linker joins a file to those that define the functions which it calls.
    const used = textsOf(root, ['identifier', 'field_identifier']);
    const linked = [path, ...headers]
      .flatMap(project.namedLikeTestsBeside)
      .filter((file) => BUILD_FILES.sources.test(file))
      .filter((file) => {
        const defined = project.read(file, findDefinedFunctions);
        return !defined.includes('main') && defined.some((name) => used.has(name));
      });
    return [...headers, ...linked];
  },
  holdsTests: (root) => DECLARES_A_TEST.test(root.text),
  sharesFolder: true,
};

/** The functions that other files can call. */
export function findDefinedFunctions(root: Node): string[] {
  return findNodes(root, ['function_definition'])
    .filter((definition) => !definition.text.startsWith('static'))
    .flatMap((definition) => findNodes(definition, ['function_declarator']).slice(0, 1))
    .map((declarator) => fieldText(declarator, 'declarator').split('::').at(-1) ?? '');
}

/** Beside the file, or else under a folder that the build may name. A bare name among the tests is another file's. */
function resolveHeader(literal: string, includer: string, project: PathIndex): string[] {
  const name = unquoted(literal);
  const beside = posix.join(posix.dirname(includer), name);
  if (project.has(beside)) return [beside];
  return project.endingIn(name).filter((path) => !/test/i.test(path.slice(0, -name.length)));
}

function isOnlyForTests(node: Node): boolean {
  if (node.type !== 'preproc_if' && node.type !== 'preproc_ifdef') return false;
  const [opening = ''] = node.text.split('\n', 1);
  return /TEST/.test(opening) && !/ifndef|!/.test(opening);
}
