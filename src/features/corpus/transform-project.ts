import { functionsTouchedBy } from '../../inputs/predictions/function-pairs.js';
import { isCFamily } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { edited } from '../../languages/syntax/edits.js';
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

const HEADER = /\.(h|hh|hpp|hxx|inc|def)$/;

/** Transforms each function that the fix changes, where that is safe. Gives the reason if none is. */
export async function transformProject(
  project: ProjectToTransform,
  transform: SingleTransform,
  choicesOf: (key: string) => Choices,
): Promise<TransformedProject | string> {
  const { language, base, fix, checks } = project;
  const textsOf = (wanted: (path: string) => boolean): string[] =>
    base
      .paths()
      .filter(wanted)
      .map((path) => bytesAsText(fileIn(base, path)));
  const headers = isCFamily(language) ? textsOf((path) => HEADER.test(path)).join('\n') : '';
  const result: TransformedProject = { files: new Map(), renamed: new Map() };
  let reason = 'no-function';
  for (const target of (await functionsTouchedBy(fix, language)).filter(({ after }) => after !== undefined)) {
    const change = fix.find(({ path }) => path === target.file) as FileChange;
    const [name = ''] = target.names;
    const word = new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`, 'g');
    const others = (): string[] => [
      checks,
      ...textsOf((path) => path !== target.file && !/\.(md|txt|rst|html)$|(^|\/)(change|news)[^/]*$/i.test(path)),
    ];
    const isShared =
      /^(rename-function|reorder-params)$/.test(transform) && others().some((text) => text.search(word) >= 0);
    const choices = choicesOf(`${target.file} ${target.path}`);
    const texts = result.files.get(target.file) ?? [change.before, change.after].map((file) => String(file?.content));
    const versions: string[] = [];
    if (isShared) reason = 'used-in-other-files';
    else if (!Buffer.from(String(change.before?.content)).equals(change.before?.content as Buffer))
      reason = 'not-utf-8';
    else
      for (const text of texts) {
        const done = await transformFile(text, target, headers, transform, choices);
        if (typeof done === 'string') reason = done;
        else if (!done.renamed) versions.push(done.text);
        else {
          versions.push(done.text.replace(word, done.renamed));
          result.renamed.set(name, done.renamed);
        }
      }
    if (versions.length === 2) result.files.set(target.file, versions as [string, string]);
    else result.renamed.delete(name);
  }
  return result.files.size > 0 ? result : reason;
}

async function transformFile(
  text: string,
  { language, path }: { language: Language; path: string },
  headers: string,
  transform: SingleTransform,
  choices: Choices,
): Promise<{ text: string; renamed?: string } | string> {
  const syntax = await loadSyntax(language);
  const [span, overload] = functionsIn(syntax, text).filter((one) => one.path === path);
  if (!span || overload) return 'may-be-overloaded';
  return syntax.read(text, (root) => {
    const node = definitionsIn(root).find(({ startIndex }) => startIndex === span.start);
    if (!node || node.hasError) return 'does-not-parse';
    const fn = parseFunction({ root, text, language, own: { start: 0, end: text.length } }, node, headers);
    const edits = TRANSFORMS[transform](fn, choices);
    if (typeof edits === 'string') return edits;
    if (transform !== 'rename-function') return { text: edited(text, edits) };
    // The caller renames the rest of the file by the word alone, which would also hit a field or a string.
    const isAlsoOther = new RegExp(`(\\.|->|["'\`])${fn.name?.text.replaceAll('$', '\\$')}\\b`).test(text);
    return isAlsoOther ? 'unclear-scope' : { text: edited(text, edits), renamed: edits[0]?.text };
  });
}
