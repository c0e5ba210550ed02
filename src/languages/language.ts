/** Apart from the packs, so that `--help` and the schemas can name the languages without loading them. */
export const LANGUAGES = ['c', 'cpp', 'javascript', 'typescript', 'python', 'go', 'java', 'rust'] as const;

export type Language = (typeof LANGUAGES)[number];

/** For a project in no known language. */
export const DEFAULT_LANGUAGE: Language = 'c';

/** Included fragments and templates are read as the most general of the compiled languages. */
export const FRAGMENT_LANGUAGE: Language = 'cpp';
