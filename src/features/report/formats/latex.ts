import { oneLine } from '../../../lib/text.js';
import { type Section, type Table, textOf } from '../document.js';

const SPELLINGS: Readonly<Record<string, string>> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '–': '--',
  '…': '\\ldots{}',
  '×': '$\\times$',
  // At the start of a row, these would be read as arguments of the line break before it.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
};

/** The tables of figures, each a float with its notes as the caption. They need the booktabs package. */
export function sectionsAsLatex(sections: readonly Section[]): string {
  const floats = sections.flatMap(({ id, title, blocks }) =>
    blocks.flatMap((block, index) => {
      if (block.kind !== 'table' || block.wordColumns >= block.head.length) return [];
      const after = blocks.slice(index + 1);
      const end = after.findIndex((next) => next.kind !== 'text');
      const notes = after
        .slice(0, end < 0 ? undefined : end)
        .flatMap((next) => (next.kind === 'text' && next.tone ? next.text : []));
      return renderFloat(
        block,
        [`${(block.title ?? title).replace(/[.?]$/, '')}.`, ...notes].join(' '),
        `tab:${id}-${index}`,
      );
    }),
  );
  return ['% Made by patchassay. Needs \\usepackage{booktabs}.\n', ...floats].join('\n');
}

function renderFloat({ head, rows, wordColumns }: Table, caption: string, label: string): string {
  const line = (cells: readonly string[]): string => `${cells.map(latexText).join(' & ')} \\\\`;
  return [
    '\\begin{table}',
    '\\centering\\small',
    `\\caption{${latexText(caption)}}`,
    `\\label{${label}}`,
    `\\begin{tabular}{${head.map((_name, column) => (column < wordColumns ? 'l' : 'r')).join('')}}`,
    '\\toprule',
    line(head),
    '\\midrule',
    ...rows.map((row) => line(row.map(textOf))),
    '\\bottomrule',
    '\\end{tabular}',
    '\\end{table}',
    '',
  ].join('\n');
}

function latexText(text: string): string {
  return oneLine(text).replace(/[\\~^<>|–…×[\]*&%$#_{}]/g, (character) => SPELLINGS[character] ?? `\\${character}`);
}
