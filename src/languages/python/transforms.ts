import { BARE, looksLikeMethod, usesReflection } from '../common-transforms.js';
import { isField, isInside, parentType } from '../syntax/nodes.js';
import type { Node } from '../syntax/parser.js';
import type { ParsedFunction, Role, TransformRules } from '../transform-rules.js';

export const PYTHON_TRANSFORMS: TransformRules = {
  frames: [BARE],
  roleOf,
  isMember: (fn) => looksLikeMethod(fn, /^class_definition$/),
  readsNameAtRunTime: usesReflection,
  callersNameParameters: true,
  interpolatesStrings: true,
  spreadOperator: '*',
  deadCode: (name) => `if False: ${name} = 1`,
  comment: (words) => words.replace(/^/gm, '# '),
  emptyFunction: (name) => `def ${name}(): pass`,
  nestsFunctions: true,
};

function roleOf(word: Node, { node }: ParsedFunction): Role {
  const namesArgument = parentType(word) === 'keyword_argument' && isField(word, 'name');
  if (word.type !== 'identifier' || isField(word, 'attribute') || namesArgument) return 'other';
  const isBound = /parameter|import|dotted_name|definition|global|nonlocal/.test(parentType(word));
  return isBound || isInside(word, /^class_definition$/, node) ? 'unknown' : 'variable';
}
