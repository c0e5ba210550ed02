import { printable } from '../../../lib/text.js';

/** Text for HTML or XML, in an element or an attribute. It has no character that XML forbids. */
export function escapeMarkup(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
