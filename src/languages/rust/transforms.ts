import { BARE, blockComment, looksLikeMethod } from '../common-transforms.js';
import { parentType, textAfter, textBefore } from '../syntax/nodes.js';
import type { Node } from '../syntax/parser.js';
import type { Role, TransformRules } from '../transform-rules.js';

export const RUST_TRANSFORMS: TransformRules = {
  frames: [BARE],
  roleOf,
  isMember: (fn) => looksLikeMethod(fn, /^(impl_item|trait_item)$/),
  // As `{name}` or `name$` in a format string, or by a macro that prints its argument's text.
  readsNameAtRunTime: ({ body }, name) =>
    new RegExp(`\\{${name}[}:]|\\b${name}\\$|\\b(stringify|dbg)!`).test(body.text),
  dropsParametersInOrder: true,
  deadCode: (name) => `if false { let _${name} = 1; }`,
  comment: blockComment,
  emptyFunction: (name) => `fn ${name}() {}`,
  nestsFunctions: true,
};

function roleOf(word: Node): Role {
  if (word.type === 'shorthand_field_identifier') return 'unknown';
  if (word.type !== 'identifier') return 'other';
  if (['.', '::', "'"].includes(textBefore(word)) || ['::', '!'].includes(textAfter(word))) return 'other';
  if (parentType(word) === 'shorthand_field_initializer') return 'shorthand';
  if (parentType(word) !== 'token_tree') return 'variable';
  // A macro's arguments are not parsed, so a field or a named argument looks like a variable.
  const mayBeField = [':', '='].includes(textAfter(word)) || word.parent?.text.startsWith('{');
  return mayBeField ? 'unknown' : 'variable';
}
