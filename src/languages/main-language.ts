import { countBy } from '../lib/groups.js';
import { languageOfPath, PACKS } from './index.js';
import { DEFAULT_LANGUAGE, type Language } from './language.js';

/** What we assume of a project in no known language: make can build and test anything. */
export const UNKNOWN_PROJECT = { language: DEFAULT_LANGUAGE, setup: './configure', build: 'make' } as const;

/** Of the languages that have no pack. */
export const OTHER_INTERPRETERS = /^(perl|ruby|php)$/;

/** The language of most of these files. */
export function detectMainLanguage(paths: readonly string[]): Language | undefined {
  const counts = countBy(
    paths.flatMap((path) => languageOfPath(path) ?? []),
    (language) => language,
  );
  for (const language of [...counts.keys()]) {
    const { baseLanguage } = PACKS[language];
    // A header may belong to either, so the base language counts only if it has source files too.
    if (baseLanguage && !hasSourceFile(paths, baseLanguage)) counts.delete(baseLanguage);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function hasSourceFile(paths: readonly string[], language: Language): boolean {
  const { fileExtension } = PACKS[language].syntax;
  return paths.some((path) => path.endsWith(`.${fileExtension}`));
}
