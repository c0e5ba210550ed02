import { indentationBefore } from '../../../inputs/predictions/function-pairs.js';
import { PACKS } from '../../../languages/index.js';
import { insertion, type TextEdit } from '../../../languages/syntax/edits.js';
import { childrenOf, isInside } from '../../../languages/syntax/nodes.js';
import type { Node } from '../../../languages/syntax/parser.js';
import type { ParsedFunction } from '../../../languages/transform-rules.js';
import { hasDirective } from './parsed-function.js';

/** What must stay ahead of any new statement, besides a docstring or `use strict`: C89's declarations and `super(…)`. */
const LEADING = /^(declaration|type_definition|explicit_constructor_invocation|inner_attribute_item)$/;
const BLOCK = /block$|^compound_statement$|^constructor_body$/;
const WRAPPER = /^(template_declaration|linkage_specification)$/;

export function inNewlinesOf({ text }: ParsedFunction, code: string): string {
  return text.includes('\r\n') ? code.replace(/\r?\n/g, '\r\n') : code;
}

export function asStatement({ language }: ParsedFunction, code: string): string {
  return PACKS[language].syntax.semicolons === 'omitted' ? code : `${code};`;
}

/** Puts a definition of file scope just before the function, or says why it cannot. */
export function insertBefore(fn: ParsedFunction, definition: string): TextEdit[] | string {
  const obstacle = whyNothingGoesBefore(fn);
  if (obstacle) return obstacle;
  let outer = fn.node;
  while (outer.parent && WRAPPER.test(outer.parent.type)) outer = outer.parent;
  const indent = indentationBefore(fn.text, outer.startIndex);
  return [insertion(outer.startIndex, inNewlinesOf(fn, `${definition}\n\n${indent}`))];
}

function whyNothingGoesBefore(fn: ParsedFunction): string | undefined {
  const { node, root, head, needs, rules } = fn;
  if (needs === 'return-type' || rules.lacksReturnType?.(fn)) return 'no-return-type';
  if (needs === 'masks' || hasDirective(node) || /\bfriend\b/.test(head)) return 'annotated';
  if (rules.isExternalInline?.(fn)) return 'external-inline';
  if (isInside(node, /^(compound_statement|block)$/, root)) return 'nested-function';
  return undefined;
}

/** Puts code before the first statement that does anything, or says why it cannot. */
export function insertAtStart(fn: ParsedFunction, code: string): TextEdit[] | string {
  const { body, text, language } = fn;
  const { blocks, semicolons } = PACKS[language].syntax;
  if (!BLOCK.test(body.type)) return 'no-block';
  if (fn.mentions(/^__LINE__$/)) return 'uses-line-numbers';
  const statements = statementsIn(body);
  const first = statements.find((_statement, index) => !mustStayFirst(statements, index));
  if (!first && blocks === 'indentation') return 'no-block';

  const at = first?.startIndex ?? body.endIndex - 1;
  const lineStart = text.lastIndexOf('\n', at - 1) + 1;
  const indent = text.slice(lineStart, at);
  if (/^[ \t]*$/.test(indent)) return [insertion(lineStart, inNewlinesOf(fn, asLinesAbove(first, indent, code)))];
  if (blocks === 'indentation') return 'no-block';

  // Without a semicolon, only a new line ends a statement.
  const mayLackSemicolon = semicolons === 'omitted' || (semicolons === 'optional' && first !== statements[0]);
  const needsLine = mayLackSemicolon || code.includes('\n');
  return [insertion(at, inNewlinesOf(fn, needsLine ? `\n${code}\n` : `${code} `))];
}

/** A directive and the closing brace stand further left than the statements do. */
function asLinesAbove(statement: Node | undefined, indent: string, code: string): string {
  const isLevel = statement && !isPreprocessorNode(statement);
  return `${code.replace(/^/gm, isLevel ? indent : `${indent}    `)}\n`;
}

function statementsIn(body: Node): Node[] {
  return childrenOf(body).flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child));
}

function mustStayFirst(statements: readonly Node[], index: number): boolean {
  const statement = statements[index] as Node;
  return LEADING.test(statement.type) || isLoneString(statement) || mayDeclare(statements.slice(index));
}

function isLoneString(statement: Node): boolean {
  return statement.type === 'expression_statement' && statement.firstNamedChild?.type.endsWith('string') === true;
}

/** Whether the first of these is a C conditional that declares, or a macro or directive that a declaration follows. */
function mayDeclare(statements: readonly Node[]): boolean {
  const isOpaque = (node: Node): boolean => isPreprocessorNode(node) || /^[A-Z][A-Z\d_]+\s*[(;]/.test(node.text);
  const deciding = statements.find((statement) => declares(statement) || !isOpaque(statement));
  return deciding !== undefined && declares(deciding);
}

function declares(node: Node): boolean {
  return node.type === 'declaration' || (isPreprocessorNode(node) && childrenOf(node).some(declares));
}

function isPreprocessorNode({ type }: Node): boolean {
  return type.startsWith('preproc');
}
