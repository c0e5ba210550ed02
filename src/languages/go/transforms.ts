import { BARE, blockComment } from '../common-transforms.js';
import { parentType, textAfter } from '../syntax/nodes.js';
import type { Node } from '../syntax/parser.js';
import type { ParsedFunction, Role, TransformRules } from '../transform-rules.js';

export const GO_TRANSFORMS: TransformRules = {
  frames: [BARE],
  roleOf,
  isMember: ({ node }) => node.type !== 'function_declaration',
  deadCode: (name) => `if false { ${name} := 1; _ = ${name} }`,
  comment: blockComment,
  emptyFunction: (name) => `func ${name}() {}`,
  nestsFunctions: false,
  moveBody: {
    helperHead: (renamedHead) => renamedHead,
    returnsNothing: ({ node }) => !node.childForFieldName('result'),
    isGeneric: ({ node }) => node.childForFieldName('type_parameters') !== null,
  },
};

function roleOf(word: Node, { body }: ParsedFunction): Role {
  if (word.type === 'type_identifier' && word.startIndex > body.startIndex) return 'unknown';
  if (word.type !== 'identifier') return 'other';
  const element = word.parent?.type === 'literal_element' ? word.parent : word;
  const isKey = parentType(element) === 'keyed_element' && textAfter(element) === ':';
  if (!isKey) return 'variable';
  // The key of a struct's field and the key of a map look the same.
  const literal = element.parent?.parent?.parent;
  return literal?.childForFieldName('type')?.type === 'map_type' ? 'variable' : 'unknown';
}
