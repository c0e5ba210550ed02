import type { Language } from '../../../languages/language.js';
import type { Node } from '../../../languages/syntax/parser.js';
import { isInside, type ParsedFunction } from './parsed-function.js';

/** What a word is: a variable or function in scope, a field and a variable at once, something else, or beyond telling. */
export type Role = 'variable' | 'shorthand' | 'other' | 'unknown';

const isField = (leaf: Node, ...fields: string[]): boolean =>
  fields.some((field) => leaf.parent?.childForFieldName(field)?.id === leaf.id);

function inC(leaf: Node, { node, body }: ParsedFunction): Role {
  const { parent, previousSibling: before, nextSibling: after } = leaf;
  if (/^(field|statement|namespace)_identifier$/.test(leaf.type) && !isInside(leaf, /^field_declaration_list$/, node))
    return 'other';
  if (/^(struct|union|enum|class|::|\.|->)$/.test(before?.text ?? '') || after?.text === '::') return 'other';
  if (
    isInside(
      leaf,
      /^(attribute|gnu_asm|field_declaration_list|using_declaration|preproc_(def|function_def|call|defined))/,
      node,
    )
  )
    return 'unknown';
  if (parent?.type.startsWith('preproc')) return 'unknown';
  let declaration = parent;
  while (declaration?.type.endsWith('declarator')) declaration = declaration.parent;
  const isDeclared =
    declaration?.type === 'declaration' && leaf.type === 'identifier' && !isField(leaf, 'value', 'size');
  if (isDeclared && (/^extern\b/.test(declaration?.text ?? '') || parent?.type === 'function_declarator'))
    return 'unknown';
  // In the body the variable hides any type of its name, so what parses as that type is the variable.
  return leaf.type === 'identifier' || leaf.startIndex >= body.startIndex ? 'variable' : 'other';
}

function inScript(leaf: Node): Role {
  if (leaf.type.startsWith('shorthand_property_identifier')) return 'shorthand';
  if (leaf.type !== 'identifier') return 'other';
  // Functions and classes know the name that they were given.
  return /^jsx_\w+_element$|function|class/.test(leaf.parent?.type ?? '') && isField(leaf, 'name')
    ? 'unknown'
    : 'variable';
}

function inJava(leaf: Node, { node }: ParsedFunction): Role {
  const type = leaf.parent?.type ?? '';
  if (leaf.type !== 'identifier' || /^(labeled|break|continue)_statement$/.test(type) || isField(leaf, 'field', 'key'))
    return 'other';
  if ((type.startsWith('method_') && isField(leaf, 'name')) || leaf.previousSibling?.text === '::') return 'other';
  // An inner class may inherit a field of this name.
  return isInside(leaf, /^(class_body|switch_label|scoped_identifier)$/, node) ? 'unknown' : 'variable';
}

function inGo(leaf: Node, { body }: ParsedFunction): Role {
  if (leaf.type !== 'identifier')
    return leaf.type === 'type_identifier' && leaf.startIndex > body.startIndex ? 'unknown' : 'other';
  const element = leaf.parent?.type === 'literal_element' ? leaf.parent : leaf;
  if (element.parent?.type !== 'keyed_element' || element.nextSibling?.text !== ':') return 'variable';
  // The key of a struct's field and the key of a map look the same.
  return element.parent.parent?.parent?.childForFieldName('type')?.type === 'map_type' ? 'variable' : 'unknown';
}

function inRust(leaf: Node): Role {
  const type = leaf.parent?.type;
  const before = leaf.previousSibling?.text;
  const after = leaf.nextSibling?.text;
  if (leaf.type === 'shorthand_field_identifier') return 'unknown';
  if (leaf.type !== 'identifier' || /^(\.|::|')$/.test(before ?? '') || after === '::' || after === '!') return 'other';
  if (type === 'shorthand_field_initializer') return 'shorthand';
  return type === 'token_tree' && (/^[:=]$/.test(after ?? '') || leaf.parent?.text[0] === '{') ? 'unknown' : 'variable';
}

function inPython(leaf: Node, { node }: ParsedFunction): Role {
  if (
    leaf.type !== 'identifier' ||
    isField(leaf, 'attribute') ||
    (leaf.parent?.type === 'keyword_argument' && isField(leaf, 'name'))
  )
    return 'other';
  const isBound = /parameter|import|dotted_name|definition|global|nonlocal/.test(leaf.parent?.type ?? '');
  return isBound || isInside(leaf, /^class_definition$/, node) ? 'unknown' : 'variable';
}

export const ROLE_IN: Readonly<Record<Language, (leaf: Node, fn: ParsedFunction) => Role>> = {
  c: inC,
  cpp: inC,
  javascript: inScript,
  typescript: inScript,
  java: inJava,
  go: inGo,
  rust: inRust,
  python: inPython,
};
