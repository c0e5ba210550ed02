import { InputError } from '../lib/errors.js';

const EXTENSIONS = {
  c: /\.[ch]$/,
  cpp: /\.(cc|cpp|cxx|c\+\+|hh|hpp|hxx)$/,
  javascript: /\.[cm]?jsx?$/,
  typescript: /\.[cm]?tsx?$/,
  python: /\.py$/,
  go: /\.go$/,
  java: /\.java$/,
  rust: /\.rs$/,
} as const;

export type Language = keyof typeof EXTENSIONS;
export const LANGUAGES = Object.keys(EXTENSIONS) as [Language, ...Language[]];

const OTHER_NAMES: Readonly<Record<string, Language>> = {
  golang: 'go',
  'c/c++': 'c',
  node: 'javascript',
  python3: 'python',
};

export function languageOfPath(path: string): Language | undefined {
  return LANGUAGES.find((language) => EXTENSIONS[language].test(path));
}

/** From a name or an extension, as data sets write them: `C++`, `JavaScript`, `py`. */
export function languageNamed(written: string): Language | undefined {
  const name = written.trim().toLowerCase();
  if (Object.hasOwn(OTHER_NAMES, name)) return OTHER_NAMES[name];
  return LANGUAGES.find((language) => language === name) ?? languageOfPath(`.${name}`);
}

/** The languages with a preprocessor. */
export function isCFamily(language: Language): boolean {
  return language === 'c' || language === 'cpp';
}

/** For a value of `--language`. */
export function requireLanguage(written: string): Language {
  const language = languageNamed(written);
  if (!language) throw new InputError(`--language must be some of ${LANGUAGES.join(', ')}, not ${written}`);
  return language;
}
