import { C_LIKE, type MutationRules, namesIn } from '../mutation-rules.js';
import { childrenOf } from '../syntax/nodes.js';

const DECLARATIONS = ['lexical_declaration', 'variable_declaration'];

export const JAVASCRIPT_MUTATIONS: MutationRules = {
  ...C_LIKE,
  statements: [
    ...DECLARATIONS,
    ...'expression return throw break continue if for for_in while do'.split(' ').map((kind) => `${kind}_statement`),
  ],
  dropped: () => ';',
  declared: (statement) =>
    DECLARATIONS.includes(statement.type)
      ? namesIn(childrenOf(statement).map((declarator) => declarator.childForFieldName('name')))
      : [],
  branches: ['if_statement', 'ternary_expression'],
  isList: ({ type }) => type === 'array',
};
