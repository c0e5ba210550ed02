import type { Subject } from '../../engine/prepare/prepared-case.js';
import { type Language, languageOfPath } from '../../languages/index.js';
import { holds, type Routine, routinesIn, spanOf } from '../../languages/syntax/function-info.js';
import type { Span } from '../../languages/syntax/functions.js';
import { type CodeHunk, codeHunks } from '../../languages/syntax/hunks.js';
import { nodesOf, syntaxOf } from '../../languages/syntax/parser.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';

/** One version of a source file. Its text has one character a byte. */
export interface Source {
  path: string;
  text: string;
  routines: Routine[];
}

export interface FixedFile {
  path: string;
  language: Language | undefined;
  before: Source;
  after: Source;
  hunks: CodeHunk[];
}

/** A function in a file. */
export interface Site {
  source: Source;
  routine: Routine;
}

/** A function of the vulnerable code in which the flaw lives. `fixed` is absent when the fix removes it. */
export interface Target extends Site {
  fixed: Site | undefined;
}

/** A reference fix, taken apart. */
export interface Anatomy {
  files: FixedFile[];
  targets: Target[];
}

const MOST_INDIRECTIONS = 10;
const MOST_FILES_SEARCHED = 20;
const DEFINITIONS = [
  ...['variable_declarator', 'assignment', 'assignment_expression', 'init_declarator', 'preproc_def'],
  ...['preproc_function_def', 'const_spec', 'var_spec', 'const_item', 'static_item', 'struct_specifier'],
];

export async function anatomyOf(subject: Subject): Promise<Anatomy> {
  const files = await Promise.all(subject.reference.changes.map((change) => fixedFile(change, subject.spec.language)));
  const changed = files.flatMap(({ before, hunks }) =>
    distinct(hunks.flatMap((hunk) => routineAround(before, hunk.before) ?? [])).map((routine) => ({
      source: before,
      routine,
    })),
  );
  const sites = changed.length > 0 ? changed : await usersOfChangedNames(files, subject);
  return { files, targets: asTargets(sites, files) };
}

/** The outermost of these functions of the vulnerable code, each with its fixed version. */
export function asTargets(sites: readonly Site[], files: readonly FixedFile[]): Target[] {
  const outermost = sites.filter(
    (site) =>
      !sites.some(
        (other) => other !== site && other.source === site.source && holds(other.routine.body, site.routine.outer),
      ),
  );
  return outermost.map((site): Target => {
    const source = files.find(({ path }) => path === site.source.path)?.after ?? site.source;
    const routine = source.routines.find(({ key }) => key === site.routine.key);
    return { ...site, fixed: routine && { source, routine } };
  });
}

/** The innermost named function that a span of whole lines lies in, or else the outermost without a name. */
export function routineAround({ routines }: Source, span: Span): Routine | undefined {
  const around = routines.filter(({ outer }) => outer.start < span.end && span.start < outer.end + 1);
  const inside = around.filter(({ outer }) => outer.start <= span.start && span.end <= outer.end + 2);
  return inside.findLast(({ name }) => name !== '') ?? around[0];
}

function languageOf(path: string, ofCase: Language): Language | undefined {
  const language = languageOfPath(path);
  return language === 'c' && ofCase === 'cpp' ? 'cpp' : language;
}

async function sourceOf(path: string, text: string, language: Language | undefined): Promise<Source> {
  return { path, text, routines: language ? routinesIn(await syntaxOf(language), text) : [] };
}

async function fixedFile({ path, before, after }: FileChange, ofCase: Language): Promise<FixedFile> {
  const language = languageOf(path, ofCase);
  const [old, current] = [bytesAsText(before), bytesAsText(after)];
  return {
    path,
    language,
    before: await sourceOf(path, old, language),
    after: await sourceOf(path, current, language),
    hunks: codeHunks(old, current, language),
  };
}

/** For a fix that changes only a constant or a pattern: the functions that use it, or use what is made from it. */
async function usersOfChangedNames(files: readonly FixedFile[], { base, protection, spec }: Subject): Promise<Site[]> {
  const names = new Set<string>();
  const mentions = (text: string): boolean => (text.match(/\w+/g) ?? []).some((word) => names.has(word));
  for (const { before, hunks, language } of files) {
    const definitions = language ? await definitionsIn(before, language) : [];
    for (const { name, span } of definitions)
      if (hunks.some((hunk) => hunk.before.start < span.end && span.start < hunk.before.end)) names.add(name);
    for (let round = 0; round < MOST_INDIRECTIONS; round++)
      for (const { name, span } of definitions) if (mentions(before.text.slice(span.start, span.end))) names.add(name);
  }
  const usersIn = (source: Source): Site[] =>
    source.routines
      .filter(({ body, name }) => name !== '' && mentions(source.text.slice(body.start, body.end)))
      .map((routine) => ({ source, routine }));
  const near = files.flatMap(({ before }) => usersIn(before));
  if (near.length > 0 || names.size === 0) return near;
  const textOf = (path: string): string => bytesAsText(fileIn(base, path));
  const paths = base.paths().filter((path) => languageOfPath(path) && !protection(path) && mentions(textOf(path)));
  const sources = paths
    .slice(0, MOST_FILES_SEARCHED)
    .map((path) => sourceOf(path, textOf(path), languageOf(path, spec.language)));
  return (await Promise.all(sources)).flatMap(usersIn);
}

async function definitionsIn({ text, routines }: Source, language: Language): Promise<{ name: string; span: Span }[]> {
  return (await syntaxOf(language)).read(text, (root) =>
    nodesOf(root, DEFINITIONS).flatMap((node) => {
      const defined = ['name', 'left', 'declarator'].map((field) => node.childForFieldName(field)).find(Boolean);
      const [name, span] = [defined?.text.match(/[A-Za-z_]\w*(?=\[|$)/)?.[0], spanOf(node)];
      return name && !routines.some(({ body }) => holds(body, span)) ? [{ name, span }] : [];
    }),
  );
}
