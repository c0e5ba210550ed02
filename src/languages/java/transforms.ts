import { blockComment, IN_CLASS } from '../common-transforms.js';
import { isField, isInside, parentType, textBefore } from '../syntax/nodes.js';
import type { Node } from '../syntax/parser.js';
import type { ParsedFunction, Role, TransformRules } from '../transform-rules.js';

export const JAVA_TRANSFORMS: TransformRules = {
  frames: [IN_CLASS],
  roleOf,
  isMember: ({ head }) => !/\b(private|static)\b/.test(head),
  deadCode: (name) => `if (false) { int ${name} = 1; }`,
  comment: blockComment,
  emptyFunction: (name, { head }) => `private ${/\bstatic\b/.test(head) ? 'static ' : ''}void ${name}() {}`,
  nestsFunctions: false,
  moveBody: {
    helperHead: (renamedHead) => `private ${renamedHead.replace(/^([^(]*?)\b(public|protected|private)\b\s*/, '$1')}`,
    returnsNothing: ({ node }) => /^void$/i.test(node.childForFieldName('type')?.text ?? ''),
    // It keeps its name and its place, so it may override another.
    isPlainMethod: ({ node, head }) => node.type === 'method_declaration' && !/@|\bdefault\b/.test(head),
  },
};

function roleOf(word: Node, { node }: ParsedFunction): Role {
  if (word.type !== 'identifier' || isField(word, 'field', 'key')) return 'other';
  const isLabel = /^(labeled|break|continue)_statement$/.test(parentType(word));
  const isMethodName = parentType(word).startsWith('method_') && isField(word, 'name');
  if (isLabel || isMethodName || textBefore(word) === '::') return 'other';
  // An inner class may inherit a field of this name.
  return isInside(word, /^(class_body|switch_label|scoped_identifier)$/, node) ? 'unknown' : 'variable';
}
