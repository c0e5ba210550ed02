// The small changes that make mutants, found in a syntax tree.
import type { MutationRules } from '../../../languages/mutation-rules.js';
import type { TextEdit } from '../../../languages/syntax/edits.js';
import { spanOf } from '../../../languages/syntax/function-info.js';
import type { Span } from '../../../languages/syntax/functions.js';
import { childrenOf, isField } from '../../../languages/syntax/nodes.js';
import type { Node } from '../../../languages/syntax/parser.js';
import type { MutantKind } from '../../../store/audits.js';
import { isWorthDropping } from './statements.js';

export interface Mutation {
  kind: MutantKind;
  /** The code that it is about. For an item, the whole list. */
  subject: Span;
  edit: TextEdit;
  detail: string;
}

const AND = ['&&', 'and'];
const OR = ['||', 'or'];
const COMPARISON = /^([=!]==?|[<>]=?)$/;
/** Or one long table would outweigh all the code. */
const MOST_ITEMS = 8;
const MAX_QUOTED = 70;

export function mutationsOf(node: Node, rules: MutationRules): Mutation[] {
  return [
    ...dropStatement(node, rules),
    ...changeBranch(node, rules),
    ...flipComparison(node, rules),
    ...dropOperand(node, rules),
    ...narrowList(node, rules),
  ];
}

function dropStatement(node: Node, rules: MutationRules): Mutation[] {
  if (!rules.statements.includes(node.type) || !isWorthDropping(node, rules)) return [];
  return [replacing('drop-statement', node, rules.dropped(node.text), `drops ${quoted(node)}`)];
}

function changeBranch(node: Node, rules: MutationRules): Mutation[] {
  const condition = rules.branches.includes(node.type) && rules.conditionOf(node);
  if (!condition) return [];
  const force = (value: boolean): Mutation =>
    replacing('force-condition', condition, rules.forced(condition.text, value), `makes ${quoted(condition)} ${value}`);
  // A lone `if` that is never taken is one that was dropped.
  const isLoneIf = node.type.startsWith('if_') && node.type !== 'if_clause' && !node.childForFieldName('alternative');
  return [flip(condition, rules), force(true), ...(isLoneIf ? [] : [force(false)])];
}

/** One whose result is returned or stored. A branch's is flipped with its condition, and a loop's would only hang. */
function flipComparison(node: Node, rules: MutationRules): Mutation[] {
  const isComparison = node.type === 'comparison_operator' || COMPARISON.test(operatorOf(node));
  return isComparison && !isInCondition(node, rules) ? [flip(node, rules)] : [];
}

function isInCondition(node: Node, rules: MutationRules): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (isField(node, 'condition')) return true;
  if (rules.branches.includes(parent.type)) return rules.conditionOf(parent)?.id === node.id;
  return !isField(node, 'body') && isInCondition(parent, rules);
}

function dropOperand(node: Node, rules: MutationRules): Mutation[] {
  const operator = operatorOf(node);
  const [left, right] = ['left', 'right'].map((field) => node.childForFieldName(field));
  if (![...AND, ...OR].includes(operator) || !left || !right) return [];
  const without = (dropped: Node, kept: Node): Mutation => {
    const detail = `drops the operand ${quoted(dropped)}`;
    if (!rules.keepsOperands) return replacing('drop-operand', node, `(${kept.text})`, detail);
    return replacing('drop-operand', dropped, rules.forced(dropped.text, AND.includes(operator)), detail);
  };
  const isChain = operatorOf(left) === operator;
  return [...(isChain ? [] : [without(left, right)]), without(right, left)];
}

function narrowList(node: Node, rules: MutationRules): Mutation[] {
  const items = rules.isList(node) ? childrenOf(node) : [];
  if (items.length < 2) return [];
  const step = Math.ceil(items.length / MOST_ITEMS);
  return items.flatMap((item, index): Mutation[] => {
    if (index % step !== 0) return [];
    const edit = withoutItem(node, items, index, rules);
    return [{ kind: 'narrow-list', subject: spanOf(node), edit, detail: `drops the item ${quoted(item)}` }];
  });
}

function withoutItem(list: Node, items: readonly Node[], index: number, rules: MutationRules): TextEdit {
  const [previous, item, next] = [items[index - 1], items[index], items[index + 1]] as [Node, Node, Node?];
  if (items.length === 2 && list.type === rules.listWithComma) {
    return { ...spanOf(list), text: `(${(next ?? previous).text},)` };
  }
  if (next) return { start: item.startIndex, end: next.startIndex, text: '' };
  return { start: previous.endIndex, end: item.endIndex, text: '' };
}

function flip(condition: Node, rules: MutationRules): Mutation {
  return replacing('flip-condition', condition, rules.negated(condition.text), `negates ${quoted(condition)}`);
}

function replacing(kind: MutantKind, node: Node, text: string, detail: string): Mutation {
  return { kind, subject: spanOf(node), edit: { ...spanOf(node), text }, detail };
}

function operatorOf(node: Node): string {
  const isBinary = node.type === 'binary_expression' || node.type === 'boolean_operator';
  return (isBinary && node.childForFieldName('operator')?.text) || '';
}

function quoted({ text }: Node): string {
  const line = Buffer.from(text, 'latin1').toString().replace(/\s+/g, ' ');
  return `\`${line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line}\``;
}
