import type { Estimate } from '../../../lib/stats/estimate.js';
import type { Block, OutcomeBar } from '../document.js';
import { percent } from '../figures.js';
import { escapeMarkup } from '../formats/markup.js';
import type { Mark } from '../glossary/verdicts.js';
import { SYMBOLS } from './data.js';
import { labelAsHtml, linkAsHtml, symbolAsHtml } from './inline.js';

type RowsOf<Kind> = Extract<Block, { kind: Kind; rows: unknown }>['rows'];

/** A narrower part of a bar has no room for its symbol. */
const LEAST_LABELLED_SHARE = 0.05;

export function outcomeChart(bars: readonly OutcomeBar[]): string {
  const scale = '<span class="axis" aria-hidden="true"><i>0</i><i>50%</i><i>100%</i></span>';
  const axis = chartRow('', scale, 'correct (95% interval)');
  const caption =
    "Each bar divides a system's patches by outcome. The dot under it is the rate, and the line its interval.";
  const legend = Object.keys(SYMBOLS).map((name) => `<li>${symbolAsHtml(name)}${labelAsHtml(name)}</li>`);
  return `<ul class="legend">${legend.join('')}</ul><div class="chart">${bars.map(outcomeBar).join('')}${axis}</div><p class="note">${caption}</p>`;
}

export function barChart(rows: RowsOf<'bar-chart'>): string {
  const bars = rows.map(({ label, share, text, link }) =>
    chartRow(
      escapeMarkup(label),
      `<span class="stack"><i class="step" style="width:${width(share)}"></i></span>`,
      linkAsHtml(text, link),
    ),
  );
  return `<div class="chart">${bars.join('')}</div>`;
}

export function histograms(rows: RowsOf<'histograms'>): string {
  const side = (shares: number[], name: string): string =>
    `<span class="side">${shares.map((share) => `<i class="${name}" style="height:${width(share)}"></i>`).join('')}</span>`;
  const figures = rows.map(
    ({ label, passing, failing }) =>
      `<figure>${side(passing, 'correct')}${side(failing, 'ineffective')}<figcaption>${labelAsHtml(label)}</figcaption></figure>`,
  );
  const caption =
    'Scores run from 0 on the left to 1 on the right, with correct patches above the line and the others below. A good signal would keep the two apart.';
  return `<div class="histograms">${figures.join('')}</div><p class="note">${caption}</p>`;
}

function width(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

/** Each part is markup. */
function chartRow(label: string, picture: string, figure: string): string {
  return `<div class="row"><span class="label">${label}</span><span class="track">${picture}</span><span class="figure">${figure}</span></div>`;
}

function outcomeBar({ label, link, shares, correct, text }: OutcomeBar): string {
  const parts = Object.entries(shares).filter(([, share]) => share > 0);
  const segments = parts.map(([name, share]) => {
    const symbol = share >= LEAST_LABELLED_SHARE ? SYMBOLS[name as Mark] : '';
    return `<i class="${name}" style="width:${width(share)}" title="${name}: ${percent(share)}">${symbol}</i>`;
  });
  const described = parts.map(([name, share]) => `${name} ${percent(share)}`).join(', ');
  const stack = `<span class="stack" role="img" aria-label="${described}">${segments.join('')}</span>`;
  return chartRow(linkAsHtml(label, link), stack + intervalLine(correct), escapeMarkup(text));
}

function intervalLine({ value, low, high }: Estimate): string {
  if (value === null || low === null || high === null) return '';
  return `<span class="interval"><i style="left:${width(low)};width:${width(high - low)}"></i><b style="left:${width(value)}"></b></span>`;
}
