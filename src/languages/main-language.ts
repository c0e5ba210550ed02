import { countBy } from '../lib/groups.js';
import { languageOfPath } from './index.js';
import type { Language } from './language.js';

/** What we assume of a project in no known language: make can build and test anything. */
export const UNKNOWN_PROJECT = { language: 'c', setup: './configure', build: 'make' } as const;

/** Of the languages that have no pack. */
export const OTHER_INTERPRETERS = /^(perl|ruby|php)$/;

/** The language of most of these files. */
export function detectMainLanguage(paths: readonly string[]): Language | undefined {
  const counts = countBy(
    paths.flatMap((path) => languageOfPath(path) ?? []),
    (language) => language,
  );
  // A header may belong to either.
  if (counts.has('cpp') && !paths.some((path) => path.endsWith('.c'))) counts.delete('c');
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
