import { countWhere } from '../../../../lib/groups.js';
import type { DiffFile } from '../data.js';
import { element } from './dom.js';

const KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

export function renderDiff(title: string, files: readonly DiffFile[], ifEmpty: string): HTMLElement {
  const content = files.length > 0 ? files.map(renderFile) : element('p', { class: 'note' }, ifEmpty);
  return element('section', { class: 'diff' }, element('h2', {}, title), content);
}

function renderFile({ path, text, isIncidental }: DiffFile): HTMLElement {
  const lines = text.trimEnd().split(/\r?\n/);
  const code = element(
    'pre',
    {},
    lines.map((line) => element('span', { class: KINDS[line.charAt(0)] ?? 'context' }, `${line}\n`)),
  );
  if (path === undefined) return code;
  const count = (sign: string): number => countWhere(lines, (line) => line.startsWith(sign));
  const size = element('small', {}, ` +${count('+')} −${count('-')}${isIncidental ? ', new and not code' : ''}`);
  return element(
    'details',
    isIncidental ? {} : { open: '' },
    element('summary', {}, element('span', {}, path), size),
    code,
  );
}
