// Some statements are not dropped, because the mutant would say nothing about a case.
import type { MutationRules } from '../../../languages/mutation-rules.js';
import { BLOCKS } from '../../../languages/syntax/function-info.js';
import { FUNCTION_TYPES } from '../../../languages/syntax/functions.js';
import { childrenOf, isField, leavesOf } from '../../../languages/syntax/nodes.js';
import type { Node } from '../../../languages/syntax/parser.js';

const HEADER_FIELDS = ['initializer', 'init', 'condition', 'update', 'increment'];

export function isWorthDropping(statement: Node, rules: MutationRules): boolean {
  if (isField(statement, ...HEADER_FIELDS) || doesNothing(statement)) return false;
  if (isFinalReturn(statement) && (rules.needsFinalReturn || childrenOf(statement).length === 0)) return false;
  return !isCoveredByItsParts(statement, rules) && !isNeededDeclaration(statement, rules);
}

/** An empty statement, or a string that documents. */
function doesNothing(statement: Node): boolean {
  if (statement.type !== 'expression_statement') return false;
  return childrenOf(statement).every(({ type }) => type === 'string');
}

function isFinalReturn(statement: Node): boolean {
  if (!/^return\b/.test(statement.text)) return false;
  let node = statement;
  while (node.parent && BLOCKS.includes(node.parent.type) && childrenOf(node.parent).at(-1)?.id === node.id) {
    node = node.parent;
  }
  return FUNCTION_TYPES.includes(node.parent?.type ?? '');
}

/** An `if` with an `else` has its branches forced. A body of one statement is dropped as that statement. */
function isCoveredByItsParts(statement: Node, rules: MutationRules): boolean {
  const node = statement.type === 'expression_statement' ? (childrenOf(statement)[0] as Node) : statement;
  if (node.childForFieldName('alternative') && node.type.startsWith('if_')) return true;
  if (FUNCTION_TYPES.includes(node.type)) return false;
  let body = node.childForFieldName('consequence') ?? node.childForFieldName('body');
  while (body && BLOCKS.includes(body.type) && childrenOf(body).length === 1) body = childrenOf(body)[0] as Node;
  return body !== null && rules.statements.includes(body.type) && body.childForFieldName('consequence') === null;
}

/** Without it the code would not build, or would fail at once for an unknown name, which any test notices. */
function isNeededDeclaration(statement: Node, rules: MutationRules): boolean {
  const names = rules.declared(statement);
  if (names.length === 0) return false;
  let owner = statement.parent;
  while (owner && !FUNCTION_TYPES.includes(owner.type)) owner = owner.parent;
  // Other files may use it.
  if (!owner) return true;
  const leaves = leavesOf(owner);
  return names.some((name) => {
    const uses = leaves.filter(({ text }) => text === name);
    const isKnown = uses.some(({ endIndex }) => endIndex <= statement.startIndex);
    if (rules.declaresByAssigning) return !isKnown && uses.some(({ startIndex }) => startIndex >= statement.endIndex);
    return isKnown || uses.some(({ startIndex }) => startIndex >= statement.endIndex);
  });
}
