// The names that a reference fix chose, and that another good fix need not have.
import type { PreparedCase } from '../../../engine/prepare/prepared-case.js';
import { languageOfPath } from '../../../languages/index.js';
import { holds, spanOf } from '../../../languages/syntax/function-info.js';
import { FUNCTION_TYPES, nameNodeOf } from '../../../languages/syntax/functions.js';
import { findNodes, loadSyntax, type Node } from '../../../languages/syntax/parser.js';
import { bytesAsText, fileIn } from '../../../lib/diff/folder-tree.js';
import { without } from '../../../lib/groups.js';
import type { FixedFile, ParsedFix } from '../parsed-fix.js';

const DECLARATIONS = [
  'function_definition',
  'function_declaration',
  'function_item',
  'method_declaration',
  'method_definition',
  'class_definition',
  'class_declaration',
  'type_spec',
  'struct_item',
  'enumerator',
  'enum_variant',
  'variable_declarator',
  'init_declarator',
  'assignment',
  'assignment_expression',
  'short_var_declaration',
  'const_spec',
  'var_spec',
  'const_item',
  'static_item',
  'let_declaration',
  'preproc_def',
  'preproc_function_def',
];
/** A fix may name its helper after one of these, and call both. */
const BUILT_INS: object[] = [Array, Array.prototype, Object, Number, String.prototype, RegExp.prototype];
const MEMBER_OPERATORS = ['.', '?.', '::', '->'];

/** What the fix declares, and the vulnerable project never mentions. */
export async function newNames({ base }: PreparedCase, { files }: ParsedFix): Promise<string[]> {
  const declared = new Set((await Promise.all(files.map(declaredIn))).flat());
  for (const path of declared.size > 0 ? base.paths().filter(languageOfPath) : [])
    for (const word of bytesAsText(fileIn(base, path)).match(/\w+/g) ?? []) declared.delete(word);
  return [...declared].filter((name) => !/^__\w+__$/.test(name) && !BUILT_INS.some((owner) => name in owner));
}

async function declaredIn({ language, after, hunks }: FixedFile): Promise<string[]> {
  if (!language) return [];
  const namedBy = (node: Node): Node | null =>
    nameNodeOf(node) ?? node.childForFieldName('left') ?? node.childForFieldName('pattern');
  return (await loadSyntax(language)).read(after.text, (root) =>
    findNodes(root, DECLARATIONS).flatMap((node) => {
      const name = namedBy(node);
      const isAdded = name && hunks.some((hunk) => holds(hunk.after, spanOf(name)));
      if (!isAdded || isImport(node)) return [];
      return without(name.text.match(/[A-Za-z_]\w*(?=,|$)/g) ?? [], listBorrowed(name));
    }),
  );
}

/** In `URL = require('url').URL`, another module chose the name. */
function isImport(declaration: Node): boolean {
  return declaration.childForFieldName('value')?.text.startsWith('require(') ?? false;
}

/** In `basename = os.path.basename(name)`, a local variable or function is named after what another module chose. */
function listBorrowed(name: Node): string[] {
  const scope = findEnclosingFunction(name.parent?.parent ?? null);
  if (!scope || name.type !== 'identifier') return [];
  return findNodes(scope, ['identifier', 'property_identifier', 'field_identifier'])
    .filter(isMemberOrKeyword)
    .map(({ text }) => text);
}

function findEnclosingFunction(node: Node | null): Node | null {
  if (!node || FUNCTION_TYPES.includes(node.type)) return node;
  return findEnclosingFunction(node.parent);
}

function isMemberOrKeyword({ previousSibling, parent }: Node): boolean {
  if (previousSibling) return MEMBER_OPERATORS.includes(previousSibling.text);
  return parent?.type === 'keyword_argument';
}
