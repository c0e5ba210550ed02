import type { Node, Syntax } from './parser.js';
import { findNodes } from './parser.js';

export interface Span {
  start: number;
  end: number;
}

export interface FunctionSpan extends Span {
  /** Its own name and the one that it is assigned to, each without its qualifiers. */
  names: string[];
  /** The first name, behind those of the classes and functions around it. */
  path: string;
  /** With its decorators, its template head, or the statement that assigns it. */
  outer: Span;
  isNested: boolean;
}

export const FUNCTION_TYPES = [
  'function_definition',
  'function_declaration',
  'generator_function_declaration',
  'function_item',
  'method_declaration',
  'method_definition',
  'constructor_declaration',
  'function_expression',
  'arrow_function',
];
const WRAPPERS = new Set(['decorated_definition', 'template_declaration', 'export_statement']);
/** By the type of a node that gives a function a name, the field that holds that name. */
const BINDINGS = new Map([
  ['variable_declarator', 'name'],
  ['assignment_expression', 'left'],
  ['pair', 'key'],
]);
const STATEMENTS = new Set(['lexical_declaration', 'variable_declaration', 'expression_statement']);

/** The named functions of a text, in the order in which they start. */
export function functionsIn(syntax: Syntax, text: string): FunctionSpan[] {
  return syntax.read(text, (root) => {
    const found: FunctionSpan[] = [];
    let furthestEnd = -1;
    for (const node of findNodes(root, FUNCTION_TYPES)) {
      const { outer, assigned } = surroundingsOf(node);
      const names = [nameNodeOf(node)?.text, assigned].flatMap(
        (name) => name?.match(/~?[\p{L}\p{N}_$]+/gu)?.at(-1) ?? [],
      );
      if (names.length === 0) continue;
      found.push({
        start: node.startIndex,
        end: node.endIndex,
        names,
        path: [...ownersOf(node), names[0]].join('.'),
        outer: { start: outer.startIndex, end: outer.endIndex },
        isNested: furthestEnd >= node.endIndex,
      });
      furthestEnd = Math.max(furthestEnd, node.endIndex);
    }
    return found;
  });
}

/** In C and C++ the name lies at the bottom of a chain of declarators. */
export function nameNodeOf(definition: Node): Node | null {
  let node = definition.childForFieldName('name') ?? definition.childForFieldName('declarator');
  while (node?.type.endsWith('declarator')) node = node.childForFieldName('declarator') ?? node.lastNamedChild;
  return node;
}

function surroundingsOf(node: Node): { outer: Node; assigned?: string } {
  const { parent } = node;
  if (!parent) return { outer: node };
  if (WRAPPERS.has(parent.type)) return { outer: parent };
  const field = BINDINGS.get(parent.type);
  if (!field) return { outer: node };
  const statement = parent.parent;
  const isWholeStatement = statement && STATEMENTS.has(statement.type) && statement.namedChildCount === 1;
  return { outer: isWholeStatement ? statement : parent, assigned: parent.childForFieldName(field)?.text };
}

function ownersOf(node: Node): string[] {
  const owners: (string | undefined)[] = [];
  // Downwards, because tree-sitter finds each parent by a search from the root.
  for (
    let above: Node | null = node.tree.rootNode;
    above && above.id !== node.id;
    above = above.childWithDescendant(node)
  ) {
    owners.push(above.childForFieldName(above.type === 'impl_item' ? 'type' : 'name')?.text);
  }
  owners.push(node.childForFieldName('receiver')?.text.match(/\w+/g)?.at(-1));
  return owners.filter((owner) => owner !== undefined);
}
