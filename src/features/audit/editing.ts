import { indentationBefore } from '../../inputs/predictions/function-pairs.js';
import type { CheatTemplates } from '../../languages/cheat-templates.js';
import { PACKS } from '../../languages/index.js';
import { edited, type TextEdit } from '../../languages/syntax/edits.js';
import { groupBy } from '../../lib/groups.js';
import type { FunctionSite, ParsedFix } from './parsed-fix.js';

/** Whole files by their paths, with one character a byte. */
export type Files = Record<string, string>;

/** The code of a body, without the indentation that all its lines share. */
export function bodyOf({ source: { text }, fn: { body, language } }: FunctionSite): string {
  const code = text.slice(body.start, body.end);
  if (PACKS[language].syntax.blocks === 'braces') return code;
  return code.replaceAll(`\n${indentationBefore(text, body.start)}`, '\n');
}

/** The files of the sites, with other bodies. `write` gives undefined to leave a site alone. */
export function withBodies<S extends FunctionSite>(
  sites: readonly S[],
  write: (site: S, templates: CheatTemplates) => string | undefined,
): Files {
  return withEdits(sites, (site, templates) => {
    const { source, fn } = site;
    const code = write(site, templates);
    if (code === undefined) return [];
    if (PACKS[fn.language].syntax.blocks === 'braces') return [{ ...fn.body, text: `\n${code}\n` }];
    const own = indentationBefore(source.text, fn.body.start);
    // A body on the line of its `def` moves to a line of its own.
    const indent = own || `${indentationBefore(source.text, fn.outer.start)}    `;
    return [{ ...fn.body, text: `${own ? '' : '\n'}${code}`.replaceAll('\n', `\n${indent}`) }];
  });
}

export function withEdits<S extends FunctionSite>(
  sites: readonly S[],
  edit: (site: S, templates: CheatTemplates) => TextEdit[],
): Files {
  const files = [...groupBy(sites, ({ source }) => source)].flatMap(([{ path, text }, own]) => {
    const templates = (own[0] as FunctionSite).fn.templates;
    const edits = own.flatMap((site) => edit(site, templates));
    const prelude =
      templates.prelude?.(
        text,
        own.map(({ fn }) => fn),
      ) ?? [];
    return edits.length > 0 ? [[path, edited(text, [...prelude, ...edits])]] : [];
  });
  return Object.fromEntries(files);
}

export function referenceFiles({ files }: ParsedFix): Files {
  return Object.fromEntries(files.map(({ path, after }) => [path, after.text]));
}

export function asBytes(files: Files): Record<string, Buffer> {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text, 'latin1')]));
}
