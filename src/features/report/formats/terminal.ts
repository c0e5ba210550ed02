import { oneLine } from '../../../lib/text.js';
import { type Block, type Section, type Table, textOf } from '../document.js';
import { whole } from '../figures.js';
import { textTable } from './text-table.js';

const WIDTH = 100;

export function sectionsAsText(sections: readonly Section[], full: boolean): string {
  const shown = sections.filter(({ isDetail }) => full || !isDetail);
  const parts = shown.map(
    ({ title, blocks }) => `${title}\n${'─'.repeat(title.length)}\n${blocksAsText(blocks, full)}`,
  );
  if (shown.length < sections.length) parts.push('report --full prints the other sections, and what each term means.');
  return parts.join('\n\n');
}

export function blocksAsText(blocks: readonly Block[], full = false): string {
  return blocks
    .flatMap((block) => {
      if (block.kind === 'text') return wrapped(block.text);
      if (block.kind === 'terms')
        return block.terms
          .map(({ name, meaning }) => wrapped(`${name}: ${meaning}`).replaceAll('\n', '\n  '))
          .join('\n');
      if (block.kind !== 'table' || (block.isDetail && !full)) return [];
      return renderTable(block, full);
    })
    .join('\n\n');
}

function renderTable({ title, head, rows, wordColumns, firstRows }: Table, full: boolean): string {
  const shown = full ? rows : rows.slice(0, firstRows);
  const lines = [textTable([head, ...shown.map((row) => row.map(textOf))], wordColumns)];
  if (title) lines.unshift(`${wrapped(title)}:`);
  if (shown.length < rows.length)
    lines.push(`… and ${whole(rows.length - shown.length)} more, which report --full prints`);
  return lines.join('\n');
}

function wrapped(text: string): string {
  return oneLine(text).replace(new RegExp(`(?=.{${WIDTH + 1}})(.{1,${WIDTH}}) `, 'g'), '$1\n');
}
