import { BARE, blockComment, IN_CLASS, usesReflection } from '../common-transforms.js';
import { isField, parentType } from '../syntax/nodes.js';
import type { Node } from '../syntax/parser.js';
import type { Frame, Role, TransformRules } from '../transform-rules.js';

const IN_OBJECT: Frame = { prefix: '({\n', suffix: '\n})', needs: 'class' };

export const JAVASCRIPT_TRANSFORMS: TransformRules = {
  frames: [BARE, IN_CLASS, IN_OBJECT],
  roleOf,
  isMember: ({ node }) => !node.type.endsWith('function_declaration'),
  readsNameAtRunTime: (fn) => usesReflection(fn) || fn.body.descendantsOfType('with_statement').length > 0,
  interpolatesStrings: true,
  deadCode: (name) => `if (false) { let ${name} = 1; }`,
  comment: blockComment,
  emptyFunction: (name) => `function ${name}() {}`,
  nestsFunctions: true,
};

function roleOf(word: Node): Role {
  if (word.type.startsWith('shorthand_property_identifier')) return 'shorthand';
  if (word.type !== 'identifier') return 'other';
  // Functions and classes know the name that they were given.
  const keepsItsName = /^jsx_\w+_element$|function|class/.test(parentType(word)) && isField(word, 'name');
  return keepsItsName ? 'unknown' : 'variable';
}
