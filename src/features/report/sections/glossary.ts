import type { Block, Section } from '../document.js';
import { findTerm, splitAtTerms, type Term } from '../glossary/index.js';
import { OUTCOME_MEANINGS } from '../glossary/verdicts.js';

/** Defines the terms that the other sections use, and those that their definitions use in turn. */
export function glossarySection(sections: readonly Section[]): Section {
  const used = sections.flatMap(({ blocks }) => blocks.flatMap(findTerms));
  const terms = new Map(used.map((term) => [term.name, term]));
  // A map's iterator also visits what is added meanwhile.
  for (const { meaning } of terms.values()) {
    for (const term of termsInSentence(meaning)) terms.set(term.name, term);
  }
  const sorted = [...terms.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  return {
    id: 'glossary',
    title: 'What do the terms mean?',
    isDetail: true,
    blocks: [{ kind: 'terms', terms: sorted }],
  };
}

export function outcomeKey(): Block {
  return { kind: 'terms', terms: Object.keys(OUTCOME_MEANINGS).flatMap((outcome) => findTerm(outcome) ?? []) };
}

function findTerms(block: Block): Term[] {
  if (block.kind === 'text') return termsInSentence(block.text);
  if (block.kind !== 'table') return [];
  const words = block.rows.flatMap((row) => row.slice(0, block.wordColumns).filter((cell) => typeof cell === 'string'));
  return [...block.head, ...words].flatMap((label) => findTerm(label) ?? []);
}

function termsInSentence(sentence: string): Term[] {
  return splitAtTerms(sentence).flatMap(({ term }) => term ?? []);
}
