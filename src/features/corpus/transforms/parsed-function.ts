import { isCFamily } from '../../../languages/index.js';
import type { TextEdit } from '../../../languages/syntax/edits.js';
import { FUNCTION_TYPES, nameNodeOf } from '../../../languages/syntax/functions.js';
import { tokenizeCode } from '../../../languages/syntax/lexer.js';
import type { Node } from '../../../languages/syntax/parser.js';
import { findNodes } from '../../../languages/syntax/parser.js';
import { MACRO_NAME, type Macro, macrosReachedBy } from './macros.js';
import type { Snippet } from './snippet.js';

/** One function, in the snippet or the file that holds it. */
export interface ParsedFunction extends Snippet {
  node: Node;
  name: Node | null;
  parameterList: Node | null;
  parameters: Node[];
  body: Node;
  /** All of it before the body. */
  head: string;
  /** The visible macros that it uses, directly or through others. */
  macros: Macro[];
  /** Whether it, or one of those macros, has a word that matches. */
  mentions(pattern: RegExp): boolean;
}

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

export function definitionsIn(root: Node): Node[] {
  return findNodes(root, FUNCTION_TYPES).filter((node) => node.childForFieldName('body') !== null);
}

export function childrenOf(node: Node | null): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => child !== null && !/comment$/.test(child.type));
}

export function isInside(node: Node, type: RegExp, limit: Node): boolean {
  for (let above = node.parent; above && above.id !== limit.id; above = above.parent)
    if (type.test(above.type)) return true;
  return false;
}

/** `definitions` is text in which macros may be defined. */
export function parseFunction(snippet: Snippet, node: Node, definitions: string): ParsedFunction {
  const { text, language } = snippet;
  const name = nameNodeOf(node);
  let owner = node.childForFieldName('declarator') ? name?.parent : node;
  while (owner && !owner.childForFieldName('parameters') && owner.id !== node.id) owner = owner.parent;
  const parameterList = owner?.childForFieldName('parameters') ?? null;
  const lone = node.childForFieldName('parameter');
  const body = node.childForFieldName('body') as Node;
  const words = tokenizeCode(node.text, language).flatMap((token) => (token.kind === 'word' ? token.text : []));
  const macros = isCFamily(language) ? macrosReachedBy(words, `${definitions}\n${text}`) : [];
  return {
    ...snippet,
    node,
    name,
    parameterList,
    body,
    macros,
    parameters: lone ? [lone] : childrenOf(parameterList).filter((parameter) => parameter.text !== 'void'),
    head: text.slice(node.startIndex, body.startIndex),
    mentions: (pattern) => [...words, ...macros.flatMap(({ free }) => free)].some((word) => pattern.test(word)),
  };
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

function isMember({ node, name, root, text, head, language, needs }: ParsedFunction): boolean {
  if (isCFamily(language))
    return (
      name?.type !== 'identifier' ||
      needs === 'class' ||
      /\b(virtual|override|final)\b|\)\s*const\b/.test(head) ||
      (language === 'cpp' && /\bthis\b/.test(node.text))
    );
  if (language === 'python' || language === 'rust') {
    const isIndented = /^[ \t]/.test(text.slice(text.lastIndexOf('\n', node.startIndex) + 1));
    return (
      isIndented ||
      /\(\s*&?(mut )?(self|cls)\b/.test(head) ||
      isInside(node, /^(class_definition|impl_item|trait_item)$/, root)
    );
  }
  return language === 'java' ? !/\b(private|static)\b/.test(head) : !/function_declaration$/.test(node.type);
}

/** Why its name and the order of its parameters are not its own to change. */
export function fixedInterface(fn: ParsedFunction): string | undefined {
  const { node, name, head, language } = fn;
  if (!name || isMember(fn) || node.type === 'constructor_declaration') return 'method';
  if (/^(main|init|__\w+__|(read|write)Object(NoData)?|readResolve|writeReplace)$/.test(name.text))
    return 'entry-point';
  if (isCFamily(language) && (MACRO_NAME.test(name.text) || (!node.childForFieldName('type') && language === 'cpp')))
    return 'defined-by-macro';
  if (hasDirective(node)) return 'annotated';
  const isDecorated =
    node.parent?.type === 'decorated_definition' || node.previousNamedSibling?.type === 'attribute_item';
  return isDecorated || /@|\bextern\s*"|__attribute__/.test(head) ? 'annotated' : undefined;
}

/** In Go, such a comment belongs to whatever function follows it. */
export function hasDirective(node: Node): boolean {
  for (let above = node.previousNamedSibling; above?.type === 'comment'; above = above.previousNamedSibling)
    if (/^\/\/(go:|export )/.test(above.text)) return true;
  return false;
}
