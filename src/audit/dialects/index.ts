import type { Language } from '../../support/languages.js';
import { c } from './c.js';
import type { Dialect } from './dialect.js';
import { go } from './go.js';
import { java } from './java.js';
import { javascript } from './javascript.js';
import { python } from './python.js';
import { rust } from './rust.js';

export const DIALECTS: Readonly<Record<Language, Dialect>> = {
  c,
  cpp: c,
  javascript,
  typescript: javascript,
  python,
  go,
  java,
  rust,
};
