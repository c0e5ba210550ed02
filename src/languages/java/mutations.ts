import { C_LIKE, type MutationRules, namesIn } from '../mutation-rules.js';

const LIST_FACTORY = /^(Arrays\.asList|\w*(List|Set|Stream)\.of)\b/;

export const JAVA_MUTATIONS: MutationRules = {
  ...C_LIKE,
  statements: [
    'local_variable_declaration',
    ...'expression return throw break continue if for enhanced_for while do'
      .split(' ')
      .map((kind) => `${kind}_statement`),
  ],
  // A catch clause does not build once nothing can throw its exception.
  dropped: (statement) => `{ if (false) { ${statement} } }`,
  declared: (statement) =>
    namesIn(statement.childrenForFieldName('declarator').map((one) => one?.childForFieldName('name') ?? null)),
  needsFinalReturn: true,
  branches: ['if_statement', 'ternary_expression'],
  isList: ({ type, parent }) =>
    type === 'array_initializer' || (type === 'argument_list' && LIST_FACTORY.test(parent?.text ?? '')),
};
