import { C_LIKE, type MutationRules } from '../mutation-rules.js';
import { parentType } from '../syntax/nodes.js';

export const GO_MUTATIONS: MutationRules = {
  ...C_LIKE,
  // No declaration is among them, since every declared name has a use.
  statements: 'expression assignment inc dec send defer go return break continue goto if for'
    .split(' ')
    .map((kind) => `${kind}_statement`),
  dropped: (statement) => `if false { ${statement} }`,
  declared: () => [],
  needsFinalReturn: true,
  branches: ['if_statement'],
  keepsOperands: true,
  isList(node) {
    if (node.type === 'expression_list') return parentType(node) === 'expression_case';
    const type = node.type === 'literal_value' ? node.parent?.childForFieldName('type')?.type : undefined;
    return /^(slice|array|implicit_length_array|map)_type$/.test(type ?? '');
  },
};
