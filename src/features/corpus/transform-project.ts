import { isUtf8 } from 'node:buffer';
import { functionsTouchedBy, type SourceFunction } from '../../inputs/predictions/function-pairs.js';
import { PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { edited, type TextEdit } from '../../languages/syntax/edits.js';
import { functionsIn } from '../../languages/syntax/functions.js';
import { loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { TRANSFORMS } from './transforms/index.js';
import type { SingleTransform } from './transforms/names.js';
import { type Choices, definitionsIn, parseFunction } from './transforms/parsed-function.js';

export interface ProjectToTransform {
  language: Language;
  base: FileTree;
  /** The fix, without its tests. */
  fix: readonly FileChange[];
  /** All that the case's checks consist of. */
  checks: string;
}

export interface TransformedProject {
  /** The vulnerable and the fixed text of each file that changed. */
  files: Map<string, [string, string]>;
  renamed: Map<string, string>;
}

/** One function's transform, which its vulnerable and its fixed version share. */
interface FunctionTransform {
  target: SourceFunction;
  /** Text in which macros may be defined. */
  headers: string;
  transform: SingleTransform;
  choices: Choices;
}

const DOCUMENTATION = /\.(md|txt|rst|html)$|(^|\/)(change|news)[^/]*$/i;
const CHANGES_INTERFACE: readonly SingleTransform[] = ['rename-function', 'reorder-params'];

/** Transforms each function that the fix changes, where that is safe. Gives the reason if none is. */
export async function transformProject(
  project: ProjectToTransform,
  transform: SingleTransform,
  choicesOf: (key: string) => Choices,
): Promise<TransformedProject | string> {
  const { language, base, fix } = project;
  const { macros } = await PACKS[language].transforms();
  const headers = macros ? readTexts(base, (path) => macros.headerFiles.test(path)).join('\n') : '';
  const touched = await functionsTouchedBy(fix, language);
  const result: TransformedProject = { files: new Map(), renamed: new Map() };
  let reason = 'no-function';
  for (const target of touched.filter(({ after }) => after !== undefined)) {
    const change = fix.find(({ path }) => path === target.file) as FileChange;
    const choices = choicesOf(`${target.file} ${target.path}`);
    const texts = result.files.get(target.file) ?? [String(change.before?.content), String(change.after?.content)];
    const obstacle = findObstacle(project, change, target, transform);
    const done = obstacle ?? (await transformBoth(texts, { target, headers, transform, choices }));
    if (typeof done === 'string') {
      reason = done;
      result.renamed.delete(nameOf(target));
      continue;
    }
    result.files.set(target.file, done.texts);
    if (done.renamed) result.renamed.set(nameOf(target), done.renamed);
  }
  return result.files.size > 0 ? result : reason;
}

function nameOf({ names }: SourceFunction): string {
  return names[0] ?? '';
}

function wholeWord(name: string): RegExp {
  return new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`, 'g');
}

function readTexts(tree: FileTree, isWanted: (path: string) => boolean): string[] {
  const paths = tree.paths().filter(isWanted);
  return paths.map((path) => bytesAsText(fileIn(tree, path)));
}

function findObstacle(
  { base, checks }: ProjectToTransform,
  change: FileChange,
  target: SourceFunction,
  transform: SingleTransform,
): string | undefined {
  if (CHANGES_INTERFACE.includes(transform)) {
    const others = readTexts(base, (path) => path !== target.file && !DOCUMENTATION.test(path));
    const word = wholeWord(nameOf(target));
    if ([checks, ...others].some((text) => text.search(word) >= 0)) return 'used-in-other-files';
  }
  return isUtf8(change.before?.content as Buffer) ? undefined : 'not-utf-8';
}

/** If both versions fail, the reason is the fixed one's. */
async function transformBoth(
  [vulnerable, fixed]: readonly [string, string],
  job: FunctionTransform,
): Promise<{ texts: [string, string]; renamed?: string } | string> {
  const before = await transformFile(vulnerable, job);
  const after = await transformFile(fixed, job);
  if (typeof after === 'string') return after;
  if (typeof before === 'string') return before;
  return { texts: [before.text, after.text], renamed: after.renamed };
}

async function transformFile(
  text: string,
  { target, headers, transform, choices }: FunctionTransform,
): Promise<{ text: string; renamed?: string } | string> {
  const { language, path } = target;
  const syntax = await loadSyntax(language);
  const rules = await PACKS[language].transforms();
  const [span, overload] = functionsIn(syntax, text).filter((one) => one.path === path);
  if (!span || overload) return 'may-be-overloaded';
  return syntax.read(text, (root) => {
    const node = definitionsIn(root).find(({ startIndex }) => startIndex === span.start);
    if (!node || node.hasError) return 'does-not-parse';
    const fn = parseFunction({ root, text, language, rules, own: { start: 0, end: text.length } }, node, headers);
    const edits = TRANSFORMS[transform](fn, choices);
    if (typeof edits === 'string') return edits;
    if (transform !== 'rename-function') return { text: edited(text, edits) };
    // The rest of the file is renamed by the word alone, which would also hit a field or a string.
    const asFieldOrString = new RegExp(`(\\.|->|["'\`])${fn.name?.text.replaceAll('$', '\\$')}\\b`);
    if (asFieldOrString.test(text)) return 'unclear-scope';
    const renamed = (edits[0] as TextEdit).text;
    return { text: edited(text, edits).replace(wholeWord(nameOf(target)), renamed), renamed };
  });
}
