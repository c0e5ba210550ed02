import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { PACKS } from '../../languages/index.js';
import { holds, spanOf } from '../../languages/syntax/function-info.js';
import { type Token, tokenizeCode } from '../../languages/syntax/lexer.js';
import { leavesOf, parentType, textAfter, textBefore } from '../../languages/syntax/nodes.js';
import type { Node } from '../../languages/syntax/parser.js';
import type { Snippet } from '../../languages/transform-rules.js';
import { readSnippet } from './transforms/snippet.js';

/** What a fix uses, and neither the vulnerable function mentions nor the fix declares. */
export interface ExternalNames {
  functions: string[];
  types: string[];
  fields: string[];
  macros: string[];
  /** Global variables, constants and modules. */
  variables: string[];
  /** Of the language's own library. These are in no other list. */
  standard: string[];
}

/** By the type of a node, the field in which it declares names. */
const DECLARES = new Map(
  Object.entries({
    name: `variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource var_spec const_spec
      parameter_declaration default_parameter typed_default_parameter named_expression function_definition function_declaration
      function_item method_declaration method_definition class_definition class_declaration enumerator preproc_def
      preproc_function_def const_item keyword_argument`,
    left: 'assignment short_var_declaration range_clause for_statement for_in_statement for_in_clause assignment_pattern',
    pattern: 'let_declaration let_condition for_expression match_arm parameter required_parameter optional_parameter',
    parameter: 'arrow_function catch_clause',
    parameters: 'lambda_expression',
    alias: 'as_pattern aliased_import type_switch_statement',
    key: 'pair',
  }).flatMap(([field, types]) => types.split(/\s+/).map((type) => [type, field])),
);
const HOLDS_NAMES = /_pattern$|^pattern_list$|^expression_list$|^as_pattern_target$/;
const LISTS_PARAMETERS =
  /^(formal_|lambda_|closure_|inferred_)?parameters$|^typed_parameter$|^preproc_params$|^(reference|parenthesized)_declarator$/;

export async function findExternalNames({ before, after, language }: FunctionPair): Promise<ExternalNames> {
  const { keywords, standardNames, hasPreprocessor } = PACKS[language].syntax;
  const known = new Set(tokenizeCode(before, language).flatMap(wordsMentionedBy));
  const isKeyword = (word: string): boolean => keywords.has(word) && !standardNames.test(word);
  const names: ExternalNames = { functions: [], types: [], fields: [], macros: [], variables: [], standard: [] };
  await readSnippet(after, language, (snippet) => {
    const fresh = identifiersIn(snippet).filter(({ text }) => !known.has(text) && !isKeyword(text));
    const declared = new Set(fresh.filter(isDeclaration).map(({ text }) => text));
    for (const leaf of fresh) {
      const kind = standardNames.test(leaf.text) ? 'standard' : classifyName(leaf, hasPreprocessor);
      const isOwn = declared.has(leaf.text) && kind !== 'fields';
      if (!isOwn && !names[kind].includes(leaf.text)) names[kind].push(leaf.text);
    }
  });
  return names;
}

/** A string with braces may be a template, whose words are code. */
function wordsMentionedBy({ text, kind }: Token): string[] {
  const mayBeTemplate = /^(`|f?")/.test(text) && text.includes('{');
  if (kind !== 'word' && !mayBeTemplate) return [];
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

function identifiersIn({ root, own }: Snippet): Node[] {
  return leavesOf(root)
    .filter((leaf) => leaf.type.includes('identifier') && holds(own, spanOf(leaf)))
    .filter(({ text }) => /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(text));
}

function isDeclaration(leaf: Node): boolean {
  if (leaf.type === 'statement_identifier') return true;
  let node = leaf;
  while (node.parent && HOLDS_NAMES.test(node.parent.type) && !DECLARES.has(node.parent.type)) node = node.parent;
  const { parent } = node;
  if (!parent) return false;
  if (LISTS_PARAMETERS.test(parent.type)) return true;
  const isIn = (field: string): boolean => parent.childrenForFieldName(field).some((child) => child?.id === node.id);
  const declaringField = DECLARES.get(parent.type);
  return isIn('declarator') || (declaringField !== undefined && isIn(declaringField));
}

function classifyName(leaf: Node, hasPreprocessor: boolean): Exclude<keyof ExternalNames, 'standard'> {
  const isType = leaf.type === 'type_identifier';
  const isMember = ['.', '->', '?.'].includes(textBefore(leaf));
  const isInCapitals = /^[^a-z]{2,}$/.test(leaf.text);
  if (hasPreprocessor && isInCapitals && !isMember && !isType) return 'macros';
  if (parentType(leaf) === 'macro_invocation') return 'macros';
  if (isType || textBefore(leaf) === 'new') return 'types';
  if (isCalled(leaf)) return 'functions';
  return isMember || /^(field|property)_identifier$/.test(leaf.type) ? 'fields' : 'variables';
}

function isCalled(leaf: Node): boolean {
  let last: Node | null = leaf;
  while (last && !last.nextSibling) last = last.parent;
  return last !== null && textAfter(last).startsWith('(');
}
