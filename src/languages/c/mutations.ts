import { C_LIKE, type MutationRules, namesIn } from '../mutation-rules.js';

export const C_MUTATIONS: MutationRules = {
  ...C_LIKE,
  statements: [
    'declaration',
    'for_range_loop',
    ...'expression return throw break continue goto if for while do'.split(' ').map((kind) => `${kind}_statement`),
  ],
  // A build may turn the warning about a name that nothing uses into an error.
  dropped: (statement) => `{ if (0) { ${statement} } }`,
  declared: (statement) =>
    namesIn(statement.childrenForFieldName('declarator').map((one) => one?.childForFieldName('declarator') ?? one)),
  needsFinalReturn: true,
  branches: ['if_statement', 'conditional_expression'],
  conditionOf(branch) {
    const condition = C_LIKE.conditionOf(branch);
    const tested = condition?.type === 'condition_clause' ? condition.childForFieldName('value') : condition;
    return tested?.type === 'declaration' ? null : tested;
  },
  forced: (condition, value) => (value ? `(1 || (${condition}))` : `(0 && (${condition}))`),
  isList: ({ type }) => type === 'initializer_list',
};
