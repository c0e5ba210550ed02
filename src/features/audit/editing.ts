import { indentationBefore } from '../../inputs/predictions/function-pairs.js';
import type { Dialect } from '../../languages/cheat-templates.js';
import { edited, type TextEdit } from '../../languages/syntax/edits.js';
import { groupBy } from '../../lib/groups.js';
import type { Anatomy, Site } from './parsed-fix.js';
import { DIALECTS } from './templates.js';

/** Whole files by their paths, with one character a byte. */
export type Files = Record<string, string>;

/** The code of a body, without the indentation that all its lines share. */
export function bodyOf({ source: { text }, routine: { body, language } }: Site): string {
  const code = text.slice(body.start, body.end);
  return language === 'python' ? code.replaceAll(`\n${indentationBefore(text, body.start)}`, '\n') : code;
}

/** The files of the sites, with other bodies. `write` gives undefined to leave a site alone. */
export function withBodies<S extends Site>(
  sites: readonly S[],
  write: (site: S, dialect: Dialect) => string | undefined,
): Files {
  return withEdits(sites, (site, dialect) => {
    const { source, routine } = site;
    const code = write(site, dialect);
    if (code === undefined) return [];
    if (routine.language !== 'python') return [{ ...routine.body, text: `\n${code}\n` }];
    const own = indentationBefore(source.text, routine.body.start);
    // A body on the line of its `def` moves to a line of its own.
    const indent = own || `${indentationBefore(source.text, routine.outer.start)}    `;
    return [{ ...routine.body, text: `${own ? '' : '\n'}${code}`.replaceAll('\n', `\n${indent}`) }];
  });
}

export function withEdits<S extends Site>(sites: readonly S[], edit: (site: S, dialect: Dialect) => TextEdit[]): Files {
  const files = [...groupBy(sites, ({ source }) => source)].flatMap(([{ path, text }, own]) => {
    const dialect = DIALECTS[(own[0] as Site).routine.language];
    const edits = own.flatMap((site) => edit(site, dialect));
    const prelude =
      dialect.prelude?.(
        text,
        own.map(({ routine }) => routine),
      ) ?? [];
    return edits.length > 0 ? [[path, edited(text, [...prelude, ...edits])]] : [];
  });
  return Object.fromEntries(files);
}

export function referenceFiles({ files }: Anatomy): Files {
  return Object.fromEntries(files.map(({ path, after }) => [path, after.text]));
}

export function asBytes(files: Files): Record<string, Buffer> {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text, 'latin1')]));
}
