import { InputError } from '../lib/errors.js';
import { c, cpp } from './c/index.js';
import { go } from './go/index.js';
import { java } from './java/index.js';
import { javascript, typescript } from './javascript/index.js';
import { LANGUAGES, type Language } from './language.js';
import type { LanguagePack } from './language-pack.js';
import { python } from './python/index.js';
import { rust } from './rust/index.js';

export const PACKS: Readonly<Record<Language, LanguagePack>> = {
  c,
  cpp,
  javascript,
  typescript,
  python,
  go,
  java,
  rust,
};

export function languageOfPath(path: string): Language | undefined {
  return LANGUAGES.find((language) => PACKS[language].extensions.test(path));
}

/** As `languageOfPath`, but a file that the project's language shares with another counts as the project's. */
export function languageInProject(path: string, projectLanguage: Language): Language | undefined {
  const language = languageOfPath(path);
  return language && language === PACKS[projectLanguage].baseLanguage ? projectLanguage : language;
}

/** From a name or an extension, as data sets write them: `C++`, `JavaScript`, `py`. */
export function languageNamed(written: string): Language | undefined {
  const name = written.trim().toLowerCase();
  const named = LANGUAGES.find((language) => language === name || PACKS[language].otherNames.includes(name));
  return named ?? languageOfPath(`.${name}`);
}

/** For a value of `--language`. */
export function requireLanguage(written: string): Language {
  const language = languageNamed(written);
  if (!language) throw new InputError(`--language must be some of ${LANGUAGES.join(', ')}, not ${written}`);
  return language;
}
