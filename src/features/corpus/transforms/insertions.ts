import { indentationBefore } from '../../../inputs/predictions/function-pairs.js';
import { isCFamily } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { insertion, type TextEdit } from '../../../languages/syntax/edits.js';
import type { Node } from '../../../languages/syntax/parser.js';
import { childrenOf, hasDirective, isInside, type ParsedFunction, type Transform } from './parsed-function.js';

const MAX_BORROWED_LINES = 20;
/** What must stay ahead of any new statement: C89's declarations, a docstring, `use strict`, `super(…)`. */
const LEADS = /^(declaration|type_definition|explicit_constructor_invocation|inner_attribute_item)$/;

const DEAD_CODE: Readonly<Record<Language, (name: string) => string>> = {
  c: (name) => `if (0) { int ${name} = 1; (void)${name}; }`,
  cpp: (name) => `if (false) { int ${name} = 1; (void)${name}; }`,
  java: (name) => `if (false) { int ${name} = 1; }`,
  javascript: (name) => `if (false) { let ${name} = 1; }`,
  typescript: (name) => `if (false) { let ${name} = 1; }`,
  python: (name) => `if False: ${name} = 1`,
  go: (name) => `if false { ${name} := 1; _ = ${name} }`,
  rust: (name) => `if false { let _${name} = 1; }`,
};

export const addDeadCode: Transform = (fn, { nameFor }) => atTheStart(fn, DEAD_CODE[fn.language](nameFor('dead code')));

export const addComment: Transform = (fn, { nameFor }) =>
  atTheStart(fn, commented(['first', 'second', 'third'].map((key) => nameFor(`${key} word`)).join(' '), fn));

export const addTrainingComment: Transform = (fn, { borrowed }) => {
  if (borrowed === undefined) return 'no-training-code';
  const lines = borrowed.split(/\r\n|[\r\n\u2028\u2029]/).filter((line) => line.trim() !== '');
  return atTheStart(fn, commented(lines.slice(0, MAX_BORROWED_LINES).join('\n'), fn));
};

export const addVoidCall: Transform = (fn, { nameFor }) => {
  const { language, head } = fn;
  const name = nameFor('void function');
  if (/\b(constexpr|consteval|const [^(]*fn)\b/.test(head) || fn.mentions(/^(locals|vars)$/))
    return 'evaluated-specially';
  const nested = { python: `def ${name}(): pass\n${name}()`, rust: `fn ${name}() {}\n${name}();` };
  if (language === 'python' || language === 'rust') return atTheStart(fn, nested[language]);
  if (/script$/.test(language)) return atTheStart(fn, `function ${name}() {}\n${name}();`);
  const ofJava = `private ${/\bstatic\b/.test(head) ? 'static ' : ''}void ${name}() {}`;
  const definition = { go: `func ${name}() {}`, java: ofJava }[language as string] ?? `static void ${name}(void) {}`;
  const before = ahead(fn, definition);
  const call = atTheStart(fn, language === 'go' ? `${name}()` : `${name}();`);
  return typeof before === 'string' ? before : typeof call === 'string' ? call : [...before, ...call];
};

export function inNewlinesOf({ text }: ParsedFunction, code: string): string {
  return text.includes('\r\n') ? code.replace(/\r?\n/g, '\r\n') : code;
}

/** A definition of file scope, just before the function. */
export function ahead(fn: ParsedFunction, definition: string): TextEdit[] | string {
  const { node, root, text, head, needs, language } = fn;
  const hasNoType = isCFamily(language) && !node.childForFieldName('type') && !/::/.test(head);
  if (needs === 'return-type' || hasNoType) return 'no-return-type';
  if (needs === 'masks' || hasDirective(node) || /\bfriend\b/.test(head)) return 'annotated';
  // C lets such a function use nothing that is static.
  if (language === 'c' && /\b(__)?inline(__)?\b/.test(head) && !/\bstatic\b/.test(head)) return 'external-inline';
  if (isInside(node, /^(compound_statement|block)$/, root)) return 'nested-function';
  let outer = node;
  while (outer.parent && /^(template_declaration|linkage_specification)$/.test(outer.parent.type)) outer = outer.parent;
  const indent = indentationBefore(text, outer.startIndex);
  return [insertion(outer.startIndex, inNewlinesOf(fn, `${definition}\n\n${indent}`))];
}

/** Before the first statement that does anything. */
function atTheStart(fn: ParsedFunction, code: string): TextEdit[] | string {
  const { body, text, language } = fn;
  if (!/block$|^compound_statement$|^constructor_body$/.test(body.type)) return 'no-block';
  if (fn.mentions(/^__LINE__$/)) return 'uses-line-numbers';
  const statements = childrenOf(body).flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child));
  const isText = (statement: Node): boolean =>
    statement.type === 'expression_statement' && /string$/.test(statement.firstNamedChild?.type ?? '');
  const first = statements.find(
    (statement, index) => !LEADS.test(statement.type) && !isText(statement) && !mayDeclare(statements.slice(index)),
  );
  const at = first?.startIndex ?? body.endIndex - 1;
  const lineStart = text.lastIndexOf('\n', at - 1) + 1;
  const indent = text.slice(lineStart, at);
  if (/^[ \t]*$/.test(indent) && (first || language !== 'python')) {
    const own = first && !first.type.startsWith('preproc') ? indent : `${indent}    `;
    return [insertion(lineStart, inNewlinesOf(fn, `${code.replace(/^/gm, own)}\n`))];
  }
  if (language === 'python') return 'no-block';
  // Without a semicolon, only a new line ends a statement.
  const needsLine =
    language === 'go' ||
    code.startsWith('//') ||
    code.includes('\n') ||
    (first !== statements[0] && /script$/.test(language));
  return [insertion(at, inNewlinesOf(fn, needsLine ? `\n${code}\n` : `${code} `))];
}

/** Whether the first of these is a C conditional that declares, or a macro or directive that a declaration follows. */
function mayDeclare(statements: readonly Node[]): boolean {
  const isOpaque = ({ type, text }: Node): boolean => type.startsWith('preproc') || /^[A-Z][A-Z\d_]+\s*[(;]/.test(text);
  const declares = (node: Node): boolean =>
    node.type === 'declaration' || (node.type.startsWith('preproc') && childrenOf(node).some(declares));
  const deciding = statements.find((statement) => declares(statement) || !isOpaque(statement));
  return deciding !== undefined && declares(deciding);
}

/** Nothing in the words can end the comment, or join the next line to it. */
function commented(words: string, { language }: ParsedFunction): string {
  const plain = words.replace(/\\(?=u|\s*$)|\?\?\/|\0/gm, ' ');
  return language === 'python' ? plain.replace(/^/gm, '# ') : `/* ${plain.replace(/\*(?=\/)|\/(?=\*)/g, '$& ')} */`;
}
