import { isCFamily } from '../../../languages/index.js';
import type { TextEdit } from '../../../languages/syntax/edits.js';
import type { Node } from '../../../languages/syntax/parser.js';
import { MACRO_NAME, macroNeeds, unseenMacros } from './macros.js';
import { fixedInterface, namesOf, type ParsedFunction, replacing, type Transform } from './parsed-function.js';
import { ROLE_IN } from './roles.js';
import { leavesOf } from './snippet.js';

export const KNOWS_ITS_NAME =
  /^(__(func|FUNCTION|PRETTY_FUNCTION|FUNCSIG)__|source_location|Caller|getStackTrace|recover)$/;

/** Frameworks bind an annotated parameter, or `$scope`, by its name. TypeScript makes a field of one with a modifier. */
const BOUND_BY_NAME = /@\w|^\$\w|^(public|private|protected|readonly)\s/;

export const renameParameters: Transform = (fn, { nameFor }) => {
  const { language, parameters, body, macros } = fn;
  if (language === 'python') return 'callers-may-name-parameters';
  const names = parameters.flatMap(namesOf).filter(({ text }) => text !== '_');
  if (names.length === 0) return 'no-parameters';
  if (!isCFamily(language) && parameters.some(({ text }) => BOUND_BY_NAME.test(text))) return 'annotated';
  if (isCFamily(language) && MACRO_NAME.test(fn.name?.text ?? '')) return 'defined-by-macro';
  const leaves = leavesOf(fn.node).filter(
    ({ startIndex }) => startIndex >= (fn.parameterList ?? (names[0] as Node)).startIndex,
  );
  const edits: TextEdit[] = [];
  for (const name of names) {
    const renamed = renaming(name, nameFor(name.text), leaves, fn);
    if (typeof renamed === 'string') return renamed;
    const isUnused = !renamed.some(({ start }) => start >= body.startIndex);
    if (isUnused && isCFamily(language) && unseenMacros(body.text, macros).length > 0) return 'macro-may-use-the-name';
    edits.push(...renamed);
  }
  return edits;
};

export const renameFunction: Transform = (fn, { nameFor }) => {
  const { language, node, name } = fn;
  const obstacle = fixedInterface(fn) ?? (fn.mentions(KNOWS_ITS_NAME) ? 'uses-its-own-name' : undefined);
  if (obstacle || !name) return obstacle ?? 'method';
  const leaves = leavesOf(node).filter(({ startIndex }) => startIndex > name.startIndex);
  if (/^(cpp|java)$/.test(language) && leaves.some(({ text }) => text === name.text)) return 'may-be-overloaded';
  const isByPath = (leaf: Node): boolean => leaf.text === name.text && leaf.previousSibling?.text === '::';
  if (leaves.some(isByPath)) return 'unclear-scope';
  const fresh = nameFor(`function ${name.text}`);
  // In Go, the capital is what exports it.
  const spelt = /^[A-Z]/.test(name.text) ? fresh.replace(/^./, (letter) => letter.toUpperCase()) : fresh;
  const edits = renaming(name, spelt, leaves, fn);
  return typeof edits === 'string' ? edits : [replacing(name, spelt), ...edits];
};

/**
 * The name is in scope in the whole function. So an inner variable that hides it can take the same new name, and every
 * use still means what it meant.
 */
function renaming(declared: Node, fresh: string, leaves: readonly Node[], fn: ParsedFunction): TextEdit[] | string {
  const { language, body, macros } = fn;
  const name = declared.text;
  if (isCFamily(language) && macroNeeds(name, body.text, macros)) return 'macro-may-use-the-name';
  const isDynamic = /script$|python/.test(language) && fn.mentions(/^(eval|exec|globals|locals|callee)$/);
  if (isDynamic || (/script$/.test(language) && body.descendantsOfType('with_statement').length > 0))
    return 'names-read-at-run-time';
  if (language === 'rust' && new RegExp(`\\{${name}[}:]|\\b${name}\\$|\\b(stringify|dbg)!`).test(body.text))
    return 'names-read-at-run-time';
  const edits: TextEdit[] = [];
  for (const leaf of leaves) {
    if (leaf.type === 'preproc_arg' && leaf.text.split(/\W+/).includes(name)) return 'macro-may-use-the-name';
    if (leaf.text !== name || !/identifier/.test(leaf.type)) continue;
    const role = ROLE_IN[language](leaf, fn);
    if (role === 'other') continue;
    if (role === 'unknown' || leaf.startIndex < declared.startIndex) return 'unclear-scope';
    edits.push(replacing(leaf, role === 'shorthand' ? `${name}: ${fresh}` : fresh));
  }
  return edits;
}
