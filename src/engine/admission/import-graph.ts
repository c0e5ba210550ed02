import { posix } from 'node:path';
import { type ImportedProject, type ImportRules, indexPaths, type ParsedFile } from '../../languages/import-rules.js';
import { languageInProject, languageOfPath, PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { loadSyntax } from '../../languages/syntax/parser.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { remember } from '../../lib/memo.js';

/** Which files of a tree need which. Each is parsed when it is first asked about. */
export interface ImportGraph {
  importsOf(path: string): Promise<string[]>;
  testPartsOf(path: string): Promise<string[]>;
  holdsTests(path: string): Promise<boolean>;
  /** Empty for a file that is no source, or that is too large to be written by a person. */
  textOf(path: string): string;
  /** Those among `importers` that may need one of `targets`. Far cheaper than parsing them. */
  mayImport(importers: readonly string[], targets: readonly string[]): string[];
}

type Question<T> = (rules: ImportRules, file: ParsedFile, project: ImportedProject) => T;

const MOST_PARSED_BYTES = 2_000_000;

export function createImportGraph(
  tree: FileTree,
  isNamedLikeATest: (path: string) => boolean,
  projectLanguage?: Language,
): ImportGraph {
  const index = indexPaths(tree.paths());
  const texts = new Map<string, string>();
  const textOf = (path: string): string =>
    remember(texts, path, () => {
      const file = index.has(path) ? fileIn(tree, path) : null;
      return file && file.content.length <= MOST_PARSED_BYTES ? bytesAsText(file) : '';
    });
  const beside = new Map<string, string[]>();
  const namedLikeTestsBeside = (path: string): string[] =>
    remember(beside, posix.dirname(path), () => index.inFolder(posix.dirname(path)).filter(isNamedLikeATest));

  const asking = <T>(otherwise: T, question: Question<T>): ((path: string) => Promise<T>) => {
    const answers = new Map<string, Promise<T>>();
    return (path) =>
      remember(answers, path, async () => {
        const language = projectLanguage ? languageInProject(path, projectLanguage) : languageOfPath(path);
        if (!language) return otherwise;
        const syntax = await loadSyntax(language);
        const read: ImportedProject['read'] = (other, use) => syntax.read(textOf(other), use);
        const project = { ...index, textOf, namedLikeTestsBeside, read };
        return read(path, (root) => question(PACKS[language].imports, { path, root }, project));
      });
  };
  return {
    importsOf: asking([], (rules, file, project) => rules.findImports(file, project)),
    testPartsOf: asking([], (rules, file, project) => rules.findTestParts?.(file, project) ?? []),
    holdsTests: asking(false, (rules, { root }) => rules.holdsTests(root)),
    textOf,
    mayImport(importers, targets) {
      const folders = new Set(targets.map((path) => posix.dirname(path)));
      const words = new Set(targets.flatMap((path) => wordsThatName(path, isNamedLikeATest(path))));
      const sharesFolder = (path: string): boolean =>
        importRulesOf(path)?.sharesFolder === true && folders.has(posix.dirname(path));
      const mentions = (path: string): boolean => (textOf(path).match(/[\w-]+/g) ?? []).some((word) => words.has(word));
      return targets.length === 0 ? [] : importers.filter((path) => sharesFolder(path) || mentions(path));
    },
  };
}

export function importRulesOf(path: string): ImportRules | undefined {
  const language = languageOfPath(path);
  return language && PACKS[language].imports;
}

/** An import of the file holds one of these. From outside the tests, it holds the part that is named like one. */
function wordsThatName(path: string, isNamedLikeATest: boolean): string[] {
  const words = path.replace(/(\/(index|__init__))?\.\w+$/, '').match(/[\w-]+/g) ?? [];
  const telling = words.filter((word) => /test|spec|mock|^t$/i.test(word));
  return isNamedLikeATest && telling.length > 0 ? telling : words.slice(-2);
}

/** What the files lead to, by way of the files that `admits` lets through. */
export async function followImports(
  from: readonly string[],
  next: (path: string) => Promise<string[]>,
  admits: (path: string) => boolean | Promise<boolean>,
): Promise<Set<string>> {
  const reached = new Set<string>();
  const waiting = [...from];
  for (let path = waiting.pop(); path !== undefined; path = waiting.pop()) {
    for (const imported of await next(path)) {
      if (reached.has(imported) || !(await admits(imported))) continue;
      reached.add(imported);
      waiting.push(imported);
    }
  }
  return reached;
}
