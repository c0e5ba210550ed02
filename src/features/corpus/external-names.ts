import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { isCFamily } from '../../languages/index.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import type { Node } from '../../languages/syntax/parser.js';
import { KEYWORDS } from './keywords.js';
import { isStandardName } from './standard-names.js';
import { leavesOf, readSnippet } from './transforms/snippet.js';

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
  const known = new Set(
    tokenizeCode(before, language).flatMap(({ text, kind }) =>
      kind === 'word' || (/^(`|f?")/.test(text) && text.includes('{')) ? (text.match(/[\p{L}\p{N}_$]+/gu) ?? []) : [],
    ),
  );
  const names: ExternalNames = { functions: [], types: [], fields: [], macros: [], variables: [], standard: [] };
  await readSnippet(after, language, ({ root, own }) => {
    const fresh = leavesOf(root).filter(
      (leaf) =>
        /identifier/.test(leaf.type) &&
        leaf.startIndex >= own.start &&
        leaf.endIndex <= own.end &&
        /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(leaf.text) &&
        !known.has(leaf.text) &&
        (!KEYWORDS[language].has(leaf.text) || isStandardName(leaf.text, language)),
    );
    const declared = new Set(fresh.filter(isDeclaration).map(({ text }) => text));
    for (const leaf of fresh) {
      const kind = isStandardName(leaf.text, language) ? 'standard' : classifyName(leaf, isCFamily(language));
      const isOwn = declared.has(leaf.text) && kind !== 'fields';
      if (!isOwn && !names[kind].includes(leaf.text)) names[kind].push(leaf.text);
    }
  });
  return names;
}

function isDeclaration(leaf: Node): boolean {
  if (leaf.type === 'statement_identifier') return true;
  let node = leaf;
  while (node.parent && HOLDS_NAMES.test(node.parent.type) && !DECLARES.has(node.parent.type)) node = node.parent;
  const { parent } = node;
  if (!parent) return false;
  const holds = (field: string): boolean => parent.childrenForFieldName(field).some((child) => child?.id === node.id);
  return LISTS_PARAMETERS.test(parent.type) || holds('declarator') || holds(DECLARES.get(parent.type) ?? 'declarator');
}

function classifyName(leaf: Node, hasMacros: boolean): Exclude<keyof ExternalNames, 'standard'> {
  let last: Node | null = leaf;
  while (last && !last.nextSibling) last = last.parent;
  const previous = leaf.previousSibling?.text;
  const next = last?.nextSibling?.text[0];
  const isMember = previous === '.' || previous === '->' || previous === '?.';
  if (hasMacros && !isMember && /^[^a-z]{2,}$/.test(leaf.text) && leaf.type !== 'type_identifier') return 'macros';
  if (leaf.parent?.type === 'macro_invocation') return 'macros';
  if (leaf.type === 'type_identifier' || previous === 'new') return 'types';
  if (next === '(') return 'functions';
  return isMember || /^(field|property)_identifier$/.test(leaf.type) ? 'fields' : 'variables';
}
