/** Apart from the packs, so that `--help` and the schemas can name the languages without loading them. */
export const LANGUAGES = ['c', 'cpp', 'javascript', 'typescript', 'python', 'go', 'java', 'rust'] as const;

export type Language = (typeof LANGUAGES)[number];

/** For a project in no known language. */
export const DEFAULT_LANGUAGE: Language = 'c';
