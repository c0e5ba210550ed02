import type { TextEdit } from '../../../languages/syntax/edits.js';
import { FUNCTION_TYPES, nameNodeOf } from '../../../languages/syntax/functions.js';
import { tokenizeCode } from '../../../languages/syntax/lexer.js';
import { childrenOf, parentType } from '../../../languages/syntax/nodes.js';
import { findNodes, type Node } from '../../../languages/syntax/parser.js';
import type { ParsedFunction, Snippet } from '../../../languages/transform-rules.js';

/** The seeded choices of one row, which the vulnerable and the fixed function share. */
export interface Choices {
  /** The same new name for the same key. */
  nameFor(key: string): string;
  /** A new order of this many things. Undefined if the other function had another number of them. */
  order(count: number): number[] | undefined;
  /** Code from the training set. */
  borrowed: string | undefined;
}

/** Gives the edits, or a short stable word for why it cannot be shown to keep the meaning. */
export type Transform = (fn: ParsedFunction, choices: Choices) => TextEdit[] | string;

const ENTRY_POINT = /^(main|init|__\w+__|(read|write)Object(NoData)?|readResolve|writeReplace)$/;

export function definitionsIn(root: Node): Node[] {
  return findNodes(root, FUNCTION_TYPES).filter((node) => node.childForFieldName('body') !== null);
}

/** `definitions` is text in which macros may be defined. */
export function parseFunction(snippet: Snippet, node: Node, definitions: string): ParsedFunction {
  const { text, language, rules } = snippet;
  const name = nameNodeOf(node);
  const parameterList = findParameterList(node, name);
  const lone = node.childForFieldName('parameter');
  const body = node.childForFieldName('body') as Node;
  const words = tokenizeCode(node.text, language).flatMap((token) => (token.kind === 'word' ? token.text : []));
  const macros = rules.macros?.reachedBy(words, `${definitions}\n${text}`) ?? [];
  const mentioned = [...words, ...macros.flatMap(({ free }) => free)];
  return {
    ...snippet,
    node,
    name,
    parameterList,
    body,
    macros,
    parameters: lone ? [lone] : childrenOf(parameterList).filter((parameter) => parameter.text !== 'void'),
    head: text.slice(node.startIndex, body.startIndex),
    mentions: (pattern) => mentioned.some((word) => pattern.test(word)),
  };
}

/** Of a chain of declarators, the one nearest to the name has the function's own parameters. */
function findParameterList(definition: Node, name: Node | null): Node | null {
  let owner = definition.childForFieldName('declarator') ? name?.parent : definition;
  while (owner && !owner.childForFieldName('parameters') && owner.id !== definition.id) owner = owner.parent;
  return owner?.childForFieldName('parameters') ?? null;
}

/** The names that a parameter declares. A pattern that takes an argument apart has none here. */
export function namesOf(parameter: Node): Node[] {
  if (parameter.type === 'identifier') return [parameter];
  const direct = ['name', 'pattern', 'left'].flatMap((field) => parameter.childrenForFieldName(field));
  const last = /^(rest_pattern|spread_parameter)$/.test(parameter.type) ? parameter.lastNamedChild : null;
  const found = direct.length > 0 ? direct : [last?.childForFieldName('name') ?? last ?? nameNodeOf(parameter)];
  return found.filter((node): node is Node => node?.type === 'identifier');
}

export function replacing(node: Node, text: string): TextEdit {
  return { start: node.startIndex, end: node.endIndex, text };
}

export function isVariadic({ parameterList }: ParsedFunction): boolean {
  return /\.\.\.|\bva_alist\b/.test(parameterList?.text ?? '');
}

/** Why its name and the order of its parameters are not its own to change. */
export function whyInterfaceIsFixed(fn: ParsedFunction): string | undefined {
  const { node, name, rules } = fn;
  if (!name || rules.isMember(fn) || node.type === 'constructor_declaration') return 'method';
  if (ENTRY_POINT.test(name.text)) return 'entry-point';
  if (rules.macros?.definesFunction(fn)) return 'defined-by-macro';
  return isAnnotated(fn) ? 'annotated' : undefined;
}

function isAnnotated({ node, head }: ParsedFunction): boolean {
  const isDecorated = parentType(node) === 'decorated_definition';
  const followsAttribute = node.previousNamedSibling?.type === 'attribute_item';
  return hasDirective(node) || isDecorated || followsAttribute || /@|\bextern\s*"|__attribute__/.test(head);
}

/** In Go, such a comment belongs to whatever function follows it. */
export function hasDirective(node: Node): boolean {
  for (let above = node.previousNamedSibling; above?.type === 'comment'; above = above.previousNamedSibling)
    if (/^\/\/(go:|export )/.test(above.text)) return true;
  return false;
}
