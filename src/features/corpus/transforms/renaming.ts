import { PACKS } from '../../../languages/index.js';
import type { TextEdit } from '../../../languages/syntax/edits.js';
import { leavesOf, textBefore } from '../../../languages/syntax/nodes.js';
import type { Node } from '../../../languages/syntax/parser.js';
import type { ParsedFunction } from '../../../languages/transform-rules.js';
import { namesOf, replacing, type Transform, whyInterfaceIsFixed } from './parsed-function.js';

export const KNOWS_ITS_NAME =
  /^(__(func|FUNCTION|PRETTY_FUNCTION|FUNCSIG)__|source_location|Caller|getStackTrace|recover)$/;

/** Frameworks bind an annotated parameter, or `$scope`, by its name. TypeScript makes a field of one with a modifier. */
const BOUND_BY_NAME = /@\w|^\$\w|^(public|private|protected|readonly)\s/;

export const renameParameters: Transform = (fn, { nameFor }) => {
  if (fn.rules.callersNameParameters) return 'callers-may-name-parameters';
  const names = fn.parameters.flatMap(namesOf).filter(({ text }) => text !== '_');
  const [first] = names;
  if (!first) return 'no-parameters';
  const obstacle = whyParameterNamesAreFixed(fn);
  if (obstacle) return obstacle;

  const from = (fn.parameterList ?? first).startIndex;
  const leaves = leavesOf(fn.node).filter(({ startIndex }) => startIndex >= from);
  const edits: TextEdit[] = [];
  for (const name of names) {
    const renamed = renameUses(name, nameFor(name.text), leaves, fn);
    if (typeof renamed === 'string') return renamed;
    const isUnused = renamed.every(({ start }) => start < fn.body.startIndex);
    if (isUnused && fn.rules.macros?.unseenIn(fn).length) return 'macro-may-use-the-name';
    edits.push(...renamed);
  }
  return edits;
};

function whyParameterNamesAreFixed({ name, parameters, rules }: ParsedFunction): string | undefined {
  if (rules.macros) return rules.macros.looksLikeMacro(name?.text ?? '') ? 'defined-by-macro' : undefined;
  return parameters.some(({ text }) => BOUND_BY_NAME.test(text)) ? 'annotated' : undefined;
}

export const renameFunction: Transform = (fn, { nameFor }) => {
  const { language, node, name } = fn;
  if (!name) return 'method';
  const obstacle = whyInterfaceIsFixed(fn);
  if (obstacle) return obstacle;
  if (fn.mentions(KNOWS_ITS_NAME)) return 'uses-its-own-name';

  const leaves = leavesOf(node).filter(({ startIndex }) => startIndex > name.startIndex);
  const uses = leaves.filter(({ text }) => text === name.text);
  if (uses.length > 0 && PACKS[language].syntax.allowsOverloads) return 'may-be-overloaded';
  if (uses.some((use) => textBefore(use) === '::')) return 'unclear-scope';

  const fresh = withInitialCaseOf(name.text, nameFor(`function ${name.text}`));
  const edits = renameUses(name, fresh, leaves, fn);
  return typeof edits === 'string' ? edits : [replacing(name, fresh), ...edits];
};

/** In Go, the capital is what exports a name. */
function withInitialCaseOf(old: string, fresh: string): string {
  return /^[A-Z]/.test(old) ? fresh.charAt(0).toUpperCase() + fresh.slice(1) : fresh;
}

/**
 * The name is in scope in the whole function. So an inner variable that hides it can take the same new name, and every
 * use still means what it meant.
 */
function renameUses(declared: Node, fresh: string, leaves: readonly Node[], fn: ParsedFunction): TextEdit[] | string {
  const { rules } = fn;
  const name = declared.text;
  if (rules.macros?.mayUseName(name, fn)) return 'macro-may-use-the-name';
  if (rules.readsNameAtRunTime?.(fn, name)) return 'names-read-at-run-time';
  const edits: TextEdit[] = [];
  for (const leaf of leaves) {
    if (isDirectiveWith(name, leaf)) return 'macro-may-use-the-name';
    if (leaf.text !== name || !leaf.type.includes('identifier')) continue;
    const role = rules.roleOf(leaf, fn);
    if (role === 'other') continue;
    if (role === 'unknown' || leaf.startIndex < declared.startIndex) return 'unclear-scope';
    edits.push(replacing(leaf, role === 'shorthand' ? `${name}: ${fresh}` : fresh));
  }
  return edits;
}

function isDirectiveWith(name: string, leaf: Node): boolean {
  return leaf.type === 'preproc_arg' && leaf.text.split(/\W+/).includes(name);
}
