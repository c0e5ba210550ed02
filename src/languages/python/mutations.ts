import { type MutationRules, namesIn } from '../mutation-rules.js';
import { childrenOf, parentType } from '../syntax/nodes.js';

const TARGETS = ['identifier', 'pattern_list', 'tuple_pattern'];

export const PYTHON_MUTATIONS: MutationRules = {
  statements: 'expression return raise assert delete break continue if for while'
    .split(' ')
    .map((kind) => `${kind}_statement`),
  dropped: () => 'pass',
  declared(statement) {
    const [first] = childrenOf(statement);
    const target = first?.type === 'assignment' ? first.childForFieldName('left') : null;
    return target && TARGETS.includes(target.type) ? namesIn([target]) : [];
  },
  declaresByAssigning: true,
  branches: ['if_statement', 'elif_clause', 'conditional_expression', 'if_clause'],
  conditionOf: (branch) => childrenOf(branch)[branch.type === 'conditional_expression' ? 1 : 0] ?? null,
  negated: (condition) => `(not (${condition}))`,
  forced: (_condition, value) => (value ? 'True' : 'False'),
  isList: (node) => ['list', 'set', 'tuple'].includes(node.type) && parentType(node) !== 'return_statement',
  listWithComma: 'tuple',
};
