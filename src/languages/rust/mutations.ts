import { C_LIKE, type MutationRules, namesIn } from '../mutation-rules.js';

export const RUST_MUTATIONS: MutationRules = {
  ...C_LIKE,
  statements: ['expression_statement', 'let_declaration'],
  // A crate may deny the warning about a name that nothing uses.
  dropped: (statement) => `if false { ${statement} }`,
  declared: (statement) => namesIn([statement.childForFieldName('pattern')]),
  needsFinalReturn: true,
  branches: ['if_expression'],
  conditionOf(branch) {
    const condition = branch.childForFieldName('condition');
    return condition?.type.startsWith('let_') ? null : condition;
  },
  isList: (node) =>
    node.type === 'or_pattern' || (node.type === 'array_expression' && !node.childForFieldName('length')),
};
