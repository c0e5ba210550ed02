import { type Address, formatAddress } from '../address.js';
import { escapeMarkup } from '../formats/markup.js';
import { findTerm, splitAtTerms, type Term } from '../glossary/index.js';
import type { Mark } from '../glossary/verdicts.js';
import { SYMBOLS } from './data.js';

export function sentenceAsHtml(sentence: string): string {
  return splitAtTerms(sentence)
    .map(({ text, term }) => termAsHtml(text, term))
    .join('');
}

export function labelAsHtml(label: string): string {
  return termAsHtml(label, findTerm(label));
}

/** Nothing, unless the name is an outcome's. */
export function symbolAsHtml(name: string): string {
  return Object.hasOwn(SYMBOLS, name)
    ? `<i class="mark ${name}" aria-hidden="true" data-symbol="${SYMBOLS[name as Mark]}"></i>`
    : '';
}

export function linkAsHtml(text: string, address: Address): string {
  return `<a href="${escapeMarkup(formatAddress(address))}">${escapeMarkup(text)}</a>`;
}

/** Not a button element, which cannot wrap with its sentence. */
export function termAsHtml(text: string, term: Term | undefined): string {
  if (!term) return escapeMarkup(text);
  return `<span class="term" role="button" tabindex="0" title="${escapeMarkup(term.meaning)}">${escapeMarkup(text)}</span>`;
}
