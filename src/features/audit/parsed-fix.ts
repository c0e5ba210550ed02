import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import { languageOfPath } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { type FunctionInfo, holds, routinesIn, spanOf } from '../../languages/syntax/function-info.js';
import type { Span } from '../../languages/syntax/functions.js';
import { type CodeHunk, codeHunks } from '../../languages/syntax/hunks.js';
import { findNodes, loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';

/** One version of a source file. Its text has one character a byte. */
export interface ParsedSource {
  path: string;
  text: string;
  functions: FunctionInfo[];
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
  fn: FunctionInfo;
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
    distinct(hunks.flatMap((hunk) => routineAround(before, hunk.before) ?? [])).map((fn) => ({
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
export function routineAround({ functions }: ParsedSource, span: Span): FunctionInfo | undefined {
  const around = functions.filter(({ outer }) => outer.start < span.end && span.start < outer.end + 1);
  const inside = around.filter(({ outer }) => outer.start <= span.start && span.end <= outer.end + 2);
  return inside.findLast(({ name }) => name !== '') ?? around[0];
}

function resolveLanguage(path: string, ofCase: Language): Language | undefined {
  const language = languageOfPath(path);
  return language === 'c' && ofCase === 'cpp' ? 'cpp' : language;
}

async function parseSource(path: string, text: string, language: Language | undefined): Promise<ParsedSource> {
  return { path, text, functions: language ? routinesIn(await loadSyntax(language), text) : [] };
}

async function fixedFile({ path, before, after }: FileChange, ofCase: Language): Promise<FixedFile> {
  const language = resolveLanguage(path, ofCase);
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
  const mentions = (text: string): boolean => (text.match(/\w+/g) ?? []).some((word) => names.has(word));
  for (const { before, hunks, language } of files) {
    const definitions = language ? await definitionsIn(before, language) : [];
    for (const { name, span } of definitions)
      if (hunks.some((hunk) => hunk.before.start < span.end && span.start < hunk.before.end)) names.add(name);
    for (let round = 0; round < MOST_INDIRECTIONS; round++)
      for (const { name, span } of definitions) if (mentions(before.text.slice(span.start, span.end))) names.add(name);
  }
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
    .map((path) => parseSource(path, textOf(path), resolveLanguage(path, spec.language)));
  return (await Promise.all(sources)).flatMap(usersIn);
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
