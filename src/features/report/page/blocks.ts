import type { Address } from '../address.js';
import { type Block, type Cell, type Paragraph, type Table, textOf } from '../document.js';
import { whole } from '../figures.js';
import { escapeMarkup } from '../formats/markup.js';
import { findTermInColumn, type Term } from '../glossary/index.js';
import { barChart, histograms, outcomeChart } from './charts.js';
import { labelAsHtml, linkAsHtml, sentenceAsHtml, symbolAsHtml, termAsHtml } from './inline.js';

/** Whether the page has the view that an address names. */
type CanOpen = (address: Address) => boolean;

/** A cell of words that is longer than this may wrap. */
const LONGEST_NAME = 32;

export function blockAsHtml(block: Block, canOpen: CanOpen): string {
  switch (block.kind) {
    case 'text':
      return renderParagraph(block);
    case 'table':
      return renderTable(block, canOpen);
    case 'terms':
      return `<dl class="terms">${block.terms.map(renderTerm).join('')}</dl>`;
    case 'outcome-chart':
      return outcomeChart(block.rows);
    case 'histograms':
      return histograms(block.rows);
    case 'bar-chart':
      return barChart(block.rows);
  }
}

function renderParagraph({ text, tone, evidence }: Paragraph): string {
  const link = evidence ? ` ${linkAsHtml(evidence.text, evidence.link)}` : '';
  return `<p class="${tone ?? 'plain'}">${sentenceAsHtml(text)}${link}</p>`;
}

function renderTerm({ name, meaning }: Term): string {
  return `<div><dt>${symbolAsHtml(name)}${escapeMarkup(name)}</dt><dd>${escapeMarkup(meaning)}</dd></div>`;
}

function renderTable(
  { title, head, rows, wordColumns, isDetail, firstRows = rows.length }: Table,
  canOpen: CanOpen,
): string {
  const classOf = (cell: Cell, column: number): string => {
    if (column >= wordColumns) return 'number';
    return textOf(cell).length > LONGEST_NAME ? 'words' : 'name';
  };
  const renderCell = (cell: Cell, column: number): string => {
    const content = renderContent(cell, head[column] ?? '', canOpen);
    const shade = typeof cell === 'string' || !cell.shade ? '' : ` style="--shade:${cell.shade.toFixed(2)}"`;
    const attributes = `class="${classOf(cell, column)}"${shade}`;
    return column === 0 ? `<th scope="row" ${attributes}>${content}</th>` : `<td ${attributes}>${content}</td>`;
  };
  const renderRow = (row: Cell[], index: number): string =>
    `<tr${index < firstRows ? '' : ' class="later"'}>${row.map(renderCell).join('')}</tr>`;
  const table = [
    `<div class="scroll" tabindex="0" role="group" aria-label="${escapeMarkup(title ?? 'Table')}"><table><thead><tr>`,
    ...head.map((name, column) => `<th scope="col" class="${classOf(name, column)}">${labelAsHtml(name)}</th>`),
    `</tr></thead><tbody>${rows.map(renderRow).join('')}</tbody></table></div>`,
  ];
  if (firstRows < rows.length) {
    table.push(`<button type="button" class="show-all needs-script">Show all ${whole(rows.length)} rows</button>`);
  }
  if (isDetail) return `<details><summary>${escapeMarkup(title ?? 'More')}</summary>${table.join('')}</details>`;
  return (title ? `<h3>${escapeMarkup(title)}</h3>` : '') + table.join('');
}

function renderContent(cell: Cell, heading: string, canOpen: CanOpen): string {
  if (typeof cell === 'string') return termAsHtml(cell, findTermInColumn(heading, cell));
  return cell.link && canOpen(cell.link) ? linkAsHtml(cell.text, cell.link) : escapeMarkup(cell.text);
}
