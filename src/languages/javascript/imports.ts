import { posix } from 'node:path';
import { fieldText, hasAncestor, type ImportRules, type PathIndex, unquoted } from '../import-rules.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';
import { findTestStatements, isTestBlock } from './test-statements.js';

const EXTENSIONS = ['', '.js', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx', '.json'];

export const javascriptImports: ImportRules = {
  findImports({ path, root }, project) {
    const statements = findNodes(root, ['import_statement', 'export_statement', 'import_require_clause']);
    const calls = findNodes(root, ['call_expression']).filter((call) =>
      /^(require(\.resolve)?|import)$/.test(fieldText(call, 'function')),
    );
    const specifiers = [
      ...statements.map((statement) => statement.childForFieldName('source')),
      ...calls.map((call) => childrenOf(call.childForFieldName('arguments'))[0]),
    ];
    return specifiers
      .filter((node): node is Node => node?.type === 'string' || node?.type === 'template_string')
      .filter((node) => node.text[1] === '.' && !hasAncestor(node, isTestBlock))
      .flatMap((node) => resolveFile(posix.join(posix.dirname(path), unquoted(node.text)), project));
  },
  testLibrary: /(from |require\()['"](node:test|chai|vitest|@jest\/globals|should|expect(\.js)?|tape|sinon)['"]/,
  holdsTests: (root) => findTestStatements(root).some(({ type }) => type === 'expression_statement'),
};

/** The first file that Node, or TypeScript, would take for this path. */
export function resolveFile(path: string, project: Pick<PathIndex, 'has'>): string[] {
  const places = [path, path.replace(/\.[cm]?jsx?$/, ''), posix.join(path, 'index')];
  const files = places.flatMap((place) => EXTENSIONS.map((extension) => place + extension));
  return files.filter(project.has).slice(0, 1);
}
