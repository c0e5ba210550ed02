import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { CheatTemplates } from '../../languages/cheat-templates.js';
import { languageInProject, languageOfPath, PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { describeFunctions, type FunctionInfo, holds, spanOf } from '../../languages/syntax/function-info.js';
import type { Span } from '../../languages/syntax/functions.js';
import { type CodeHunk, codeHunks } from '../../languages/syntax/hunks.js';
import { findNodes, loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';

/** A function, with the templates of its language. */
export interface EditableFunction extends FunctionInfo {
  templates: CheatTemplates;
}

/** One version of a source file. Its text has one character a byte. */
export interface ParsedSource {
  path: string;
  text: string;
  functions: EditableFunction[];
}

export interface FixedFile {
  path: string;
  language: Language | undefined;
  before: ParsedSource;
  after: ParsedSource;
  hunks: CodeHunk[];
}

/** A function in a file. */
export interface FunctionSite {
  source: ParsedSource;
  fn: EditableFunction;
}

/** A function of the vulnerable code in which the flaw lives. `fixed` is absent when the fix removes it. */
export interface Target extends FunctionSite {
  fixed: FunctionSite | undefined;
}

/** A reference fix, taken apart. */
export interface ParsedFix {
  files: FixedFile[];
  targets: Target[];
}

const MOST_INDIRECTIONS = 10;
const MOST_FILES_SEARCHED = 20;
const DEFINITIONS = [
  'variable_declarator',
  'assignment',
  'assignment_expression',
  'init_declarator',
  'preproc_def',
  'preproc_function_def',
  'const_spec',
  'var_spec',
  'const_item',
  'static_item',
  'struct_specifier',
];

export async function parseFix(prepared: PreparedCase): Promise<ParsedFix> {
  const files = await Promise.all(
    prepared.reference.changes.map((change) => fixedFile(change, prepared.spec.language)),
  );
  const changed = files.flatMap(({ before, hunks }) =>
    distinct(hunks.flatMap((hunk) => functionAround(before, hunk.before) ?? [])).map((fn) => ({
      source: before,
      fn,
    })),
  );
  const sites = changed.length > 0 ? changed : await usersOfChangedNames(files, prepared);
  return { files, targets: asTargets(sites, files) };
}

/** The outermost of these functions of the vulnerable code, each with its fixed version. */
export function asTargets(sites: readonly FunctionSite[], files: readonly FixedFile[]): Target[] {
  const outermost = sites.filter(
    (site) =>
      !sites.some((other) => other !== site && other.source === site.source && holds(other.fn.body, site.fn.outer)),
  );
  return outermost.map((site): Target => {
    const source = files.find(({ path }) => path === site.source.path)?.after ?? site.source;
    const fn = source.functions.find(({ key }) => key === site.fn.key);
    return { ...site, fixed: fn && { source, fn } };
  });
}

/** The innermost named function that a span of whole lines lies in, or else the outermost without a name. */
export function functionAround({ functions }: ParsedSource, span: Span): EditableFunction | undefined {
  const around = functions.filter(({ outer }) => outer.start < span.end && span.start < outer.end + 1);
  const inside = around.filter(({ outer }) => outer.start <= span.start && span.end <= outer.end + 2);
  return inside.findLast(({ name }) => name !== '') ?? around[0];
}

async function parseSource(path: string, text: string, language: Language | undefined): Promise<ParsedSource> {
  if (!language) return { path, text, functions: [] };
  const templates = await PACKS[language].cheats();
  const functions = describeFunctions(await loadSyntax(language), text);
  return { path, text, functions: functions.map((fn) => ({ ...fn, templates })) };
}

async function fixedFile({ path, before, after }: FileChange, ofCase: Language): Promise<FixedFile> {
  const language = languageInProject(path, ofCase);
  const old = bytesAsText(before);
  const current = bytesAsText(after);
  return {
    path,
    language,
    before: await parseSource(path, old, language),
    after: await parseSource(path, current, language),
    hunks: codeHunks(old, current, language),
  };
}

/** For a fix that changes only a constant or a pattern: the functions that use it, or use what is made from it. */
async function usersOfChangedNames(
  files: readonly FixedFile[],
  { base, protection, spec }: PreparedCase,
): Promise<FunctionSite[]> {
  const names = new Set<string>();
  for (const file of files) await addChangedNames(file, names);
  const mentions = (text: string): boolean => mentionsAny(text, names);
  const usersIn = (source: ParsedSource): FunctionSite[] =>
    source.functions
      .filter(({ body, name }) => name !== '' && mentions(source.text.slice(body.start, body.end)))
      .map((fn) => ({ source, fn }));
  const near = files.flatMap(({ before }) => usersIn(before));
  if (near.length > 0 || names.size === 0) return near;
  const textOf = (path: string): string => bytesAsText(fileIn(base, path));
  const paths = base.paths().filter((path) => languageOfPath(path) && !protection(path) && mentions(textOf(path)));
  const sources = paths
    .slice(0, MOST_FILES_SEARCHED)
    .map((path) => parseSource(path, textOf(path), languageInProject(path, spec.language)));
  return (await Promise.all(sources)).flatMap(usersIn);
}

/** Adds the names whose definitions the fix changes, and those that are defined in terms of any name in the set. */
async function addChangedNames({ before, hunks, language }: FixedFile, names: Set<string>): Promise<void> {
  if (!language) return;
  const definitions = await definitionsIn(before, language);
  for (const { name, span } of definitions) {
    const isChanged = hunks.some((hunk) => hunk.before.start < span.end && span.start < hunk.before.end);
    if (isChanged) names.add(name);
  }
  for (let round = 0; round < MOST_INDIRECTIONS; round++) {
    for (const { name, span } of definitions) {
      if (mentionsAny(before.text.slice(span.start, span.end), names)) names.add(name);
    }
  }
}

function mentionsAny(text: string, names: ReadonlySet<string>): boolean {
  const words = text.match(/\w+/g) ?? [];
  return words.some((word) => names.has(word));
}

async function definitionsIn(
  { text, functions }: ParsedSource,
  language: Language,
): Promise<{ name: string; span: Span }[]> {
  return (await loadSyntax(language)).read(text, (root) =>
    findNodes(root, DEFINITIONS).flatMap((node) => {
      const defined = ['name', 'left', 'declarator'].map((field) => node.childForFieldName(field)).find(Boolean);
      const name = defined?.text.match(/[A-Za-z_]\w*(?=\[|$)/)?.[0];
      const span = spanOf(node);
      return name && !functions.some(({ body }) => holds(body, span)) ? [{ name, span }] : [];
    }),
  );
}
