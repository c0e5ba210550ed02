import { posix } from 'node:path';
import { ancestorsOf } from '../../lib/files.js';
import { fieldText, type ImportedProject, type ImportRules, textsOf, unquoted } from '../import-rules.js';
import { findNodes, type Node } from '../syntax/parser.js';

const NAMES = ['identifier', 'type_identifier', 'field_identifier'];
const DECLARATIONS = ['function_declaration', 'method_declaration', 'type_spec', 'var_spec', 'const_spec'];

export const goImports: ImportRules = {
  findImports({ path, root }, project) {
    const packages = findNodes(root, ['import_spec']).map((spec) => unquoted(fieldText(spec, 'path')));
    const imported = packages.flatMap((name) => findFolder(name, path, project)).flatMap(project.inFolder);
    const used = textsOf(root, NAMES);
    // In a package of the program, a file such as test_helpers.go may still serve the tests alone.
    const isUsed = (file: string): boolean =>
      !project.namedLikeTestsBeside(file).includes(file) ||
      project.read(file, findDeclaredNames).some((name) => name === 'init' || used.has(name));
    return [...imported, ...project.namedLikeTestsBeside(path)].filter(isCompiled).filter(isUsed);
  },
  // Only its name makes a Go file a test.
  holdsTests: () => false,
  testLibrary: /^(import)?\s+"(testing|github\.com\/stretchr\/testify\/\w+)"/m,
  sharesFolder: true,
};

function isCompiled(path: string): boolean {
  return path.endsWith('.go') && !path.endsWith('_test.go');
}

function findFolder(name: string, importer: string, project: ImportedProject): string[] {
  return ['.', ...ancestorsOf(importer)].flatMap((folder) => {
    const module = /^module\s+"?([^\s"]+)/m.exec(project.textOf(posix.join(folder, 'go.mod')))?.[1];
    const isInside = module !== undefined && `${name}/`.startsWith(`${module}/`);
    return isInside ? [posix.join(folder, name.slice(module.length + 1))] : [];
  });
}

function findDeclaredNames(root: Node): string[] {
  const isTopLevel = (node: Node): boolean =>
    node.parent === null || (node.type !== 'block' && isTopLevel(node.parent));
  return findNodes(root, DECLARATIONS)
    .filter(isTopLevel)
    .map((declaration) => fieldText(declaration, 'name'))
    .filter((name) => name !== '_');
}
