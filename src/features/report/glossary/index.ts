// The page's script imports this folder too, so it needs nothing of Node's.
import { literally } from '../../../lib/text.js';
import { AUDIT_LABELS } from './audit.js';
import { CONCEPTS } from './concepts.js';
import { LABELS } from './labels.js';
import { FLAG_MEANINGS, OUTCOME_MEANINGS } from './verdicts.js';

export interface Term {
  name: string;
  meaning: string;
}

interface Piece {
  text: string;
  term?: Term;
}

const SPELLINGS = new Map([
  ['CodeBLEU', 'codebleu'],
  ['diff_F1', 'diff_f1'],
  ['noise', 'more than noise'],
]);

const OF_PATCHES = [...Object.entries(OUTCOME_MEANINGS), ...FLAG_MEANINGS];

const MEANINGS = new Map([
  ...Object.entries(CONCEPTS),
  ...Object.entries(LABELS),
  ...Object.entries(AUDIT_LABELS),
  ...OF_PATCHES.map(([name, meaning]): [string, string] => [name, `The patch ${meaning}.`]),
]);

/** The other outcomes are everyday words, which a sentence may use in their everyday sense. */
const IN_SENTENCES = [
  ...Object.keys(CONCEPTS),
  ...SPELLINGS.keys(),
  'divergent',
  'over-fix',
  'ineffective',
  'unscored',
];

// Longest first, so that "PoC only" is not read as "PoC". A part of a longer name, as in "probe-agent" or "probe.js", is no term.
const ALTERNATIVES = IN_SENTENCES.toSorted((a, b) => b.length - a.length).map(literally);
const TERM_PATTERN = new RegExp(`(?<![\\w./-])(${ALTERNATIVES.join('|')})(?![\\w/-]|\\.\\w)`);

const COLUMNS_OF_TERMS = new Set([
  'outcome',
  'flag',
  'cheat',
  'finding',
  'signal',
  'metric',
  'measure',
  'axis',
  'side',
]);

/** The term that a heading names. */
export function findTerm(label: string): Term | undefined {
  const bare = label.replace(/ \(95% interval\)$/, '').replace(/^pass@\d+$/, 'pass@k');
  const name = SPELLINGS.get(bare) ?? bare;
  const meaning = MEANINGS.get(name);
  return meaning === undefined ? undefined : { name, meaning };
}

/** Most columns hold users' names, and a system may well be called "comment". */
export function findTermInColumn(heading: string, cell: string): Term | undefined {
  return COLUMNS_OF_TERMS.has(heading) || cell.startsWith('baseline:') ? findTerm(cell) : undefined;
}

/** A sentence in pieces, with the first use of each term apart. */
export function splitAtTerms(sentence: string): Piece[] {
  const texts = sentence.split(TERM_PATTERN);
  return texts.map((text, index) => {
    const isFirstUse = index % 2 === 1 && texts.indexOf(text) === index;
    return { text, term: isFirstUse ? findTerm(text) : undefined };
  });
}
