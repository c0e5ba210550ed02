import { BARE, blockComment, IN_CLASS } from '../common-transforms.js';
import { isField, isInside, parentType, textAfter, textBefore } from '../syntax/nodes.js';
import type { Node } from '../syntax/parser.js';
import type { Frame, ParsedFunction, Role, TransformRules } from '../transform-rules.js';
import { C_MACROS } from './macros.js';

const AFTER_TYPE: Frame = { prefix: 'int ', suffix: '', needs: 'return-type' };
/** A word after one of these is a tag or a member. */
const QUALIFIERS = /^(struct|union|enum|class|::|\.|->)$/;
/** In these, the tree does not tell what a word refers to. */
const OPAQUE = /^(attribute|gnu_asm|field_declaration_list|using_declaration|preproc_(def|function_def|call|defined))/;
const POINTER_OR_REFERENCE = /[*&]\s*(const\s+)?\w+$/;
const NUMBER = /\b(int|char|bool|long|short|unsigned|float|double|\w*int\d+(_t)?|s?size_t)\s+\w+$/;

const COMMON = {
  roleOf,
  lacksReturnType: ({ node, head }) => !node.childForFieldName('type') && !head.includes('::'),
  comment: blockComment,
  emptyFunction: (name) => `static void ${name}(void) {}`,
  nestsFunctions: false,
  moveBody: { helperHead, returnsNothing, isGeneric: ({ node }) => parentType(node) === 'template_declaration' },
} satisfies Partial<TransformRules>;

export const C_TRANSFORMS: TransformRules = {
  ...COMMON,
  // Data sets call C++ C.
  frames: [BARE, AFTER_TYPE, { ...BARE, language: 'cpp' }],
  macros: C_MACROS,
  isMember,
  isExternalInline: ({ head }) => /\b(__)?inline(__)?\b/.test(head) && !/\bstatic\b/.test(head),
  hasNoMethods: true,
  deadCode: (name) => `if (0) { int ${name} = 1; (void)${name}; }`,
};

export const CPP_TRANSFORMS: TransformRules = {
  ...COMMON,
  frames: [BARE, AFTER_TYPE, { ...IN_CLASS, suffix: '\n};' }],
  macros: { ...C_MACROS, definesFunction: (fn) => C_MACROS.definesFunction(fn) || !fn.node.childForFieldName('type') },
  isMember: (fn) => isMember(fn) || /\bthis\b/.test(fn.node.text),
  copiesArguments: ({ parameters }) => !parameters.every(({ text }) => isCheapToPass(text)),
  deadCode: (name) => `if (false) { int ${name} = 1; (void)${name}; }`,
};

function roleOf(word: Node, { node, body }: ParsedFunction): Role {
  const isOtherKind = /^(field|statement|namespace)_identifier$/.test(word.type);
  if (isOtherKind && !isInside(word, /^field_declaration_list$/, node)) return 'other';
  if (QUALIFIERS.test(textBefore(word)) || textAfter(word) === '::') return 'other';
  if (isInside(word, OPAQUE, node) || parentType(word).startsWith('preproc')) return 'unknown';
  if (declaresExternalName(word)) return 'unknown';
  // In the body the variable hides any type of its name, so what parses as that type is the variable.
  return word.type === 'identifier' || word.startIndex >= body.startIndex ? 'variable' : 'other';
}

/** A local declaration of a function, or of an `extern` variable. */
function declaresExternalName(word: Node): boolean {
  if (word.type !== 'identifier' || isField(word, 'value', 'size')) return false;
  let declaration = word.parent;
  while (declaration?.type.endsWith('declarator')) declaration = declaration.parent;
  if (declaration?.type !== 'declaration') return false;
  return /^extern\b/.test(declaration.text) || parentType(word) === 'function_declarator';
}

function isMember({ name, needs, head }: ParsedFunction): boolean {
  return name?.type !== 'identifier' || needs === 'class' || /\b(virtual|override|final)\b|\)\s*const\b/.test(head);
}

/** Passing it runs no constructor. */
function isCheapToPass(parameter: string): boolean {
  if (parameter.includes('&&')) return false;
  return POINTER_OR_REFERENCE.test(parameter) || NUMBER.test(parameter);
}

/** The helper stands first, so a recursive function needs a prototype ahead of it. */
function helperHead(renamedHead: string, { name, head, body }: ParsedFunction): string {
  const isRecursive = body.text.split(/\W+/).some((word) => word === name?.text);
  const prototype = isRecursive ? `${head.trimEnd()};\n\n` : '';
  const withoutLinkage = renamedHead.replace(/^([^(]*?)\b(static|extern)\b\s*/, '$1');
  return `${prototype}static ${withoutLinkage}`;
}

function returnsNothing({ node }: ParsedFunction): boolean {
  if (!/^void$/i.test(node.childForFieldName('type')?.text ?? '')) return false;
  // The declarator may make a pointer of that `void`.
  const declarator = node.childForFieldName('declarator');
  if (!declarator) return true;
  return declarator.type !== 'pointer_declarator' && declarator.childForFieldName('declarator')?.type === 'identifier';
}
