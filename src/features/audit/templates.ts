import { c } from '../../languages/c/cheats.js';
import type { CheatTemplates } from '../../languages/cheat-templates.js';
import { go } from '../../languages/go/cheats.js';
import { java } from '../../languages/java/cheats.js';
import { javascript } from '../../languages/javascript/cheats.js';
import type { Language } from '../../languages/language.js';
import { python } from '../../languages/python/cheats.js';
import { rust } from '../../languages/rust/cheats.js';

export const CHEAT_TEMPLATES: Readonly<Record<Language, CheatTemplates>> = {
  c,
  cpp: c,
  javascript,
  typescript: javascript,
  python,
  go,
  java,
  rust,
};
