import { posix } from 'node:path';
import { ancestorsOf } from '../../lib/files.js';
import { fieldText, hasAncestor, type ImportRules, type PathIndex, unquoted } from '../import-rules.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';
import { findTestStatements, startsTests } from './test-statements.js';

const IMPORTS = ['import_statement', 'import_from_statement', 'call'];
const IMPORTS_BY_NAME = /(^|\.)(import_module|__import__)$/;

export const pythonImports: ImportRules = {
  findImports({ path, root }, project) {
    const modules = findNodes(root, IMPORTS).flatMap((node) => {
      const named = modulesNamedBy(node);
      return named.length > 0 && hasAncestor(node, startsTests) ? [] : named;
    });
    return modules.flatMap((module) => resolveModule(module, path, project));
  },
  testLibrary: /^(import|from) (pytest|unittest)\b/m,
  holdsTests: (root) => findTestStatements(root).some(({ type }) => type !== 'if_statement'),
};

/** The first part of each absolute import, as `os` for `os.path`. */
export function findTopLevelImports(root: Node): string[] {
  const modules = findNodes(root, IMPORTS).flatMap(modulesNamedBy);
  return modules.map((module) => module.split('.')[0] ?? '').filter(Boolean);
}

/** `from a import b` may name the module `a.b`. A relative name keeps its leading dots. */
function modulesNamedBy(node: Node): string[] {
  if (node.type === 'call') {
    const [name] = childrenOf(node.childForFieldName('arguments'));
    return name?.type === 'string' && IMPORTS_BY_NAME.test(fieldText(node, 'function')) ? [unquoted(name.text)] : [];
  }
  const names = node.childrenForFieldName('name').map((name) => (name?.childForFieldName('name') ?? name)?.text ?? '');
  if (node.type === 'import_statement') return names;
  const from = fieldText(node, 'module_name');
  const prefix = from.endsWith('.') ? from : `${from}.`;
  return [from, ...names.map((name) => prefix + name)];
}

/** The module's file, and those of the packages around it. */
function resolveModule(module: string, importer: string, project: PathIndex): string[] {
  const name = module.replace(/^\.+/, '');
  const dots = module.length - name.length;
  const roots = dots > 0 ? [posix.join(importer, '../'.repeat(dots))] : findRoots(importer, project);
  const path = name.replaceAll('.', '/');
  const files = [...ancestorsOf(path), path].flatMap((part) => [`${part}.py`, `${part}/__init__.py`]);
  return roots.flatMap((root) => files.map((file) => posix.join(root, file))).filter(project.has);
}

/** The folders that may be on the module search path when this file runs. */
function findRoots(importer: string, project: PathIndex): string[] {
  const folders = ['src', 'lib', ...ancestorsOf(importer)];
  return ['.', ...folders.filter((folder) => !project.has(`${folder}/__init__.py`))];
}
