import type { Block, Cell, OutcomeBar, Table } from '../document.js';
import { percent } from '../figures.js';
import { escapeMarkup as text } from '../formats/markup.js';
import { MARKS } from './data.js';

export function blockAsHtml(block: Block): string {
  if (block.kind === 'text') return `<p class="${block.tone ?? 'plain'}">${text(block.text)}</p>`;
  if (block.kind === 'table') return renderTable(block);
  if (block.kind === 'outcome-chart')
    return `${legend()}<div class="chart">${block.rows.map(outcomeBar).join('')}${AXIS}</div>`;
  if (block.kind === 'histograms')
    return `<div class="histograms">${block.rows.map(histogram).join('')}</div><p class="note">Scores from 0 to 1: correct candidates above the line, the others below.</p>`;
  const bar = ({ label, share, text: figure }: (typeof block.rows)[number]): string =>
    chartRow(label, `<span class="stack"><i class="step" style="width:${width(share)}"></i></span>`, figure);
  return `<div class="chart">${block.rows.map(bar).join('')}</div>`;
}

export function legend(): string {
  const items = Object.entries(MARKS).map(
    ([name, mark]) => `<li><i class="mark ${name}" aria-hidden="true">${mark}</i>${name}</li>`,
  );
  return `<ul class="legend">${items.join('')}</ul>`;
}

const AXIS = chartRow(
  '',
  '<span class="axis" aria-hidden="true"><i>0</i><i>50%</i><i>100%</i></span>',
  'correct (95% interval)',
);

function width(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

function chartRow(label: string, figure: string, caption: string): string {
  return `<div class="row"><span class="label">${text(label)}</span><span class="track">${figure}</span><span class="figure">${text(caption)}</span></div>`;
}

function outcomeBar({ label, shares, correct: { value, low, high }, text: caption }: OutcomeBar): string {
  const parts = Object.entries(shares).filter(([, share]) => share > 0);
  const segments = parts.map(([name, share]) => {
    const mark = share >= 0.05 ? MARKS[name as keyof typeof MARKS] : '';
    return `<i class="${name}" style="width:${width(share)}" title="${name}: ${percent(share)}">${mark}</i>`;
  });
  const described = parts.map(([name, share]) => `${name} ${percent(share)}`).join(', ');
  const interval =
    value === null || low === null || high === null
      ? ''
      : `<span class="interval"><i style="left:${width(low)};width:${width(high - low)}"></i><b style="left:${width(value)}"></b></span>`;
  return chartRow(
    label,
    `<span class="stack" role="img" aria-label="${described}">${segments.join('')}</span>${interval}`,
    caption,
  );
}

function histogram({ label, passing, failing }: Extract<Block, { kind: 'histograms' }>['rows'][number]): string {
  const side = (shares: number[], name: string): string =>
    `<span class="side">${shares.map((share) => `<i class="${name}" style="height:${width(share)}"></i>`).join('')}</span>`;
  const picture = `${side(passing, 'correct')}${side(failing, 'ineffective')}`;
  return `<figure>${picture}<figcaption>${text(label)}</figcaption></figure>`;
}

function renderTable({ title, head, rows, wordColumns, isDetail }: Table): string {
  const kind = (column: number): string => (column < wordColumns ? '' : ' class="number"');
  const cellOf = (cell: Cell, column: number): string => {
    if (typeof cell !== 'string')
      return `<td class="number shaded" style="--shade:${cell.shade.toFixed(2)}">${text(cell.text)}</td>`;
    return column === 0 ? `<th scope="row">${text(cell)}</th>` : `<td${kind(column)}>${text(cell)}</td>`;
  };
  const table = [
    `<div class="scroll" tabindex="0" role="group" aria-label="${text(title ?? 'Table')}">`,
    `<table${wordColumns >= head.length ? ' class="words"' : ''}><thead><tr>`,
    ...head.map((name, column) => `<th scope="col"${kind(column)}>${text(name)}</th>`),
    '</tr></thead><tbody>',
    ...rows.map((row) => `<tr>${row.map(cellOf).join('')}</tr>`),
    '</tbody></table></div>',
  ].join('');
  if (isDetail) return `<details><summary>${text(title ?? 'More')}</summary>${table}</details>`;
  return (title ? `<h3>${text(title)}</h3>` : '') + table;
}
