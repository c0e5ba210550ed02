import { findTerm, splitAtTerms, type Term } from '../../glossary/index.js';
import { type Child, element, onClick } from './dom.js';

const MARGIN = 8;

/** A sentence whose terms explain themselves. */
export function withTerms(sentence: string): Child[] {
  return splitAtTerms(sentence).map(({ text, term }) => termButton(text, term));
}

export function termLabel(label: string): Child {
  return termButton(label, findTerm(label));
}

function termButton(text: string, term: Term | undefined): Child {
  return term ? element('span', { class: 'term', role: 'button', tabindex: '0', title: term.meaning }, text) : text;
}

/** Shows a term's meaning on a click, a tap or Enter. A title alone would reach neither a phone nor a keyboard. */
export function startDefinitions(): void {
  const box = element('div', { id: 'definition', popover: 'auto', role: 'status' });
  document.querySelector('main')?.append(box);
  onClick('.term', (term) => {
    box.replaceChildren(element('b', {}, term.textContent), ' ', term.title);
    box.showPopover();
    place(box, term.getBoundingClientRect());
    term.addEventListener('blur', () => box.hidePopover(), { once: true });
  });
  document.addEventListener('keydown', (event) => {
    const target = event.target as HTMLElement;
    if (!target.matches('.term') || (event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    target.click();
  });
}

function place(box: HTMLElement, term: DOMRect): void {
  const left = Math.min(term.left, document.documentElement.clientWidth - box.offsetWidth - MARGIN);
  const fitsBelow = term.bottom + box.offsetHeight + MARGIN < innerHeight;
  const top = fitsBelow ? term.bottom + MARGIN : term.top - box.offsetHeight - MARGIN;
  box.style.left = `${scrollX + Math.max(MARGIN, left)}px`;
  box.style.top = `${scrollY + top}px`;
}
