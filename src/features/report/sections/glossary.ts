import { type Block, type Section, textOf } from '../document.js';
import { findTerm, findTermInColumn, splitAtTerms, type Term } from '../glossary/index.js';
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
  const inCells = block.head
    .slice(0, block.wordColumns)
    .flatMap((heading, column) => block.rows.map((row) => findTermInColumn(heading, textOf(row[column] ?? ''))));
  return [...block.head.map(findTerm), ...inCells].filter((term) => term !== undefined);
}

function termsInSentence(sentence: string): Term[] {
  return splitAtTerms(sentence).flatMap(({ term }) => term ?? []);
}
