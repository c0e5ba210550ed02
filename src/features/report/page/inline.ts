import { type Address, formatAddress } from '../address.js';
import { escapeMarkup } from '../formats/markup.js';
import { findTerm, splitAtTerms, type Term } from '../glossary/index.js';

export function sentenceAsHtml(sentence: string): string {
  return splitAtTerms(sentence)
    .map(({ text, term }) => termAsHtml(text, term))
    .join('');
}

export function labelAsHtml(label: string): string {
  return termAsHtml(label, findTerm(label));
}

export function linkAsHtml(text: string, address: Address): string {
  return `<a href="${escapeMarkup(formatAddress(address))}">${escapeMarkup(text)}</a>`;
}

function termAsHtml(text: string, term: Term | undefined): string {
  if (!term) return escapeMarkup(text);
  return `<button type="button" class="term" title="${escapeMarkup(term.meaning)}">${escapeMarkup(text)}</button>`;
}
