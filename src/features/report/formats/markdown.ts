import { oneLine } from '../../../lib/text.js';
import { type Block, type Section, type Table, textOf } from '../document.js';
import type { Term } from '../glossary/index.js';

export function sectionsAsMarkdown(sections: readonly Section[]): string {
  const parts = sections.map(({ title, blocks }) => `## ${markdownText(title)}\n\n${blocksAsMarkdown(blocks)}`);
  return `# patchassay report\n\n${parts.join('\n')}`;
}

export function blocksAsMarkdown(blocks: readonly Block[]): string {
  const parts = blocks.flatMap((block) => {
    if (block.kind === 'text') return markdownText(block.text).replace(/^[-+=]|(?<=^\d+)[.)]/, '\\$&');
    if (block.kind === 'terms') return block.terms.map(renderTerm).join('\n');
    return block.kind === 'table' ? renderTable(block) : [];
  });
  return `${parts.join('\n\n')}\n`;
}

/** The joiner keeps a forge from making a mention, a reference or a link of it, which no escape does. */
function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&#$!]/g, '\\$&')
    .replace(/(?<!pass)@|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, '$&\u2060');
}

function renderTerm({ name, meaning }: Term): string {
  return `- **${markdownText(name)}**: ${markdownText(meaning)}`;
}

function renderTable({ title, head, rows, wordColumns }: Table): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return [
    ...(title ? [`**${markdownText(title)}**\n`] : []),
    line(head.map(markdownText)),
    line(head.map((_name, column) => (column < wordColumns ? '---' : '--:'))),
    ...rows.map((row) => line(row.map((cell) => markdownText(textOf(cell))))),
  ].join('\n');
}
