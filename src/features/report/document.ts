import type { Outcome } from '../../engine/verdict/verdict.js';
import type { Estimate } from '../../lib/stats/estimate.js';
import type { Address } from './address.js';
import { whole } from './figures.js';
import type { Term } from './glossary/index.js';

/** Every string here is plain text. Each format escapes it in its own way. */
export type Block =
  | Paragraph
  | Table
  | { kind: 'terms'; terms: Term[] }
  | { kind: 'outcome-chart'; rows: OutcomeBar[] }
  | { kind: 'histograms'; rows: { label: string; passing: number[]; failing: number[] }[] }
  | { kind: 'bar-chart'; rows: { label: string; share: number; text: string; link: Address }[] };

/** Only a page follows links. They lead to the evidence for a figure. */
export interface Link {
  text: string;
  link: Address;
}

export interface Paragraph {
  kind: 'text';
  text: string;
  /** The lead is a section's answer. */
  tone?: 'lead' | 'note' | 'warning';
  evidence?: Link;
}

/** `shade`, from 0 to 1, tints the cell on a page. */
export type Cell = string | { text: string; shade?: number; link?: Address };

export interface Table {
  kind: 'table';
  title?: string;
  head: string[];
  rows: Cell[][];
  /** How many columns, from the left, hold words. The others hold figures. */
  wordColumns: number;
  /** A page shows it closed, and the terminal only with --full. */
  isDetail?: boolean;
  /** A page and the terminal show this many rows, and the others on request. */
  firstRows?: number;
}

export interface OutcomeBar {
  label: string;
  link: Address;
  shares: Record<Outcome | 'missing', number>;
  correct: Estimate;
  text: string;
}

/** One question of the reader's. It opens with its answer. Charts repeat its tables, and only a page draws them. */
export interface Section {
  id: string;
  title: string;
  blocks: Block[];
  /** The terminal shows it only with --full. */
  isDetail?: boolean;
}

export function textOf(cell: Cell): string {
  return typeof cell === 'string' ? cell : cell.text;
}

export const text = (words: string, evidence?: Link): Block => ({ kind: 'text', text: words, evidence });
export const lead = (words: string, evidence?: Link): Block => ({ kind: 'text', text: words, tone: 'lead', evidence });
export const note = (words: string): Block => ({ kind: 'text', text: words, tone: 'note' });
export const warning = (words: string, evidence?: Link): Block => ({
  kind: 'text',
  text: words,
  tone: 'warning',
  evidence,
});

/** A count that leads to what it counts, if there is any. */
export function linkedCount(count: number, link: Address): Cell {
  return count === 0 ? '0' : { text: whole(count), link };
}

const FEWEST_CUT_ROWS = 2;

export function table(head: string[], rows: Cell[][], options: Partial<Omit<Table, 'head' | 'rows'>> = {}): Block {
  const isWorthCutting = rows.length > (options.firstRows ?? rows.length) + FEWEST_CUT_ROWS;
  return {
    kind: 'table',
    head,
    rows,
    wordColumns: 1,
    ...options,
    firstRows: isWorthCutting ? options.firstRows : undefined,
  };
}

/** The blocks, if the condition holds. */
export function when(condition: boolean, blocks: () => Block | Block[]): Block[] {
  return condition ? [blocks()].flat() : [];
}
