import type { FileSection, Form, NamePair, PatchLine } from '../model.js';
import type { Repair } from '../result.js';

/** What the reader of an envelope or of a SEARCH/REPLACE block gives. */
export interface FormReading {
  sections: FileSection[];
  /** The position of the first line after it. */
  next: number;
  /** What follows its last marker on the same line, such as a closing tag. */
  rest: string;
}

export function newSection(marker: PatchLine, name: string | undefined, form: Form): FileSection {
  const repairs: Repair[] = [`converted-${form}`];
  if (marker.carriageReturn) repairs.push('converted-line-endings');
  return { line: marker.number, commit: 0, action: 'edit', form, names: asLabels(name), hunks: [], repairs };
}

/** These forms name a file from the project's root. With git's prefixes, no other folder is taken for a prefix. */
export function asLabels(name: string | undefined): NamePair | undefined {
  if (name === undefined) return undefined;
  return /^[ab]\//.test(name) ? { old: name, new: name } : { old: `a/${name}`, new: `b/${name}` };
}
