import { languageOfPath } from '../../languages/index.js';
import { loadSyntax, type Node } from '../../languages/syntax/parser.js';

/** The grammars' names for comments, and for statements that only say what a file uses or where it belongs. */
const BOILERPLATE = /comment$|import|^(preproc_include|(use|using|package|extern_crate)_declaration|package_clause)$/;
const DECLARATION = /^(lexical|variable)_declaration$/;

/** A file's lines of imports and top-level comments, trimmed. Any file may share those, such as a licence. */
export async function listBoilerplate(path: string, text: string): Promise<Set<string>> {
  const language = languageOfPath(path);
  if (!language) return new Set();
  const syntax = await loadSyntax(language);
  const statements = syntax.read(text, (root) =>
    root.namedChildren.flatMap((node) => (node && isBoilerplate(node) ? node.text : [])),
  );
  return new Set(statements.flatMap((statement) => statement.split('\n')).map((line) => line.trim()));
}

function isBoilerplate(node: Node): boolean {
  if (!DECLARATION.test(node.type)) return BOILERPLATE.test(node.type);
  return node.namedChildren.every((declarator) => isRequire(declarator?.childForFieldName('value')));
}

/** `require('a')`, or a member of that. */
function isRequire(node: Node | null | undefined): boolean {
  if (node?.type === 'member_expression') return isRequire(node.childForFieldName('object'));
  return node?.type === 'call_expression' && node.childForFieldName('function')?.text === 'require';
}
