import { oneLine } from '../../../lib/text.js';
import { type Block, type Section, textOf } from '../document.js';
import { textTable } from './text-table.js';

const WIDTH = 100;

export function sectionsAsText(sections: readonly Section[], full: boolean): string {
  return sections
    .filter(({ isDetail }) => full || !isDetail)
    .map(({ title, blocks }) => `${title}\n${'─'.repeat(title.length)}\n${blocksAsText(blocks, full)}`)
    .join('\n\n');
}

export function blocksAsText(blocks: readonly Block[], full = false): string {
  return blocks
    .flatMap((block) => {
      if (block.kind === 'text') return wrapped(block.text);
      if (block.kind !== 'table' || (block.isDetail && !full)) return [];
      const rows = textTable([block.head, ...block.rows.map((row) => row.map(textOf))], block.wordColumns);
      return block.title ? `${wrapped(block.title)}:\n${rows}` : rows;
    })
    .join('\n\n');
}

function wrapped(text: string): string {
  return oneLine(text).replace(new RegExp(`(?=.{${WIDTH + 1}})(.{1,${WIDTH}}) `, 'g'), '$1\n');
}
