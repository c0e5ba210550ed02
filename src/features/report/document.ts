import type { Outcome } from '../../engine/verdict/verdict.js';
import type { Estimate } from '../../lib/stats/estimate.js';

/** Every string here is plain text. Each format escapes it in its own way. */
export type Block =
  | { kind: 'text'; text: string; tone?: 'lead' | 'note' | 'warning' }
  | Table
  | { kind: 'outcome-chart'; rows: OutcomeBar[] }
  | { kind: 'histograms'; rows: { label: string; passing: number[]; failing: number[] }[] }
  | { kind: 'bar-chart'; rows: { label: string; share: number; text: string }[] };

/** `shade`, from 0 to 1, tints the cell on a page. */
export type Cell = string | { text: string; shade: number };

export interface Table {
  kind: 'table';
  title?: string;
  head: string[];
  rows: Cell[][];
  /** How many columns, from the left, hold words. The others hold figures. */
  wordColumns: number;
  /** A page shows it closed, and the terminal only with --full. */
  isDetail?: boolean;
}

export interface OutcomeBar {
  label: string;
  shares: Record<Outcome | 'missing', number>;
  correct: Estimate;
  text: string;
}

/** One unit of the report. Charts repeat its tables, and only a page draws them. */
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

export const text = (words: string): Block => ({ kind: 'text', text: words });
export const lead = (words: string): Block => ({ kind: 'text', text: words, tone: 'lead' });
export const note = (words: string): Block => ({ kind: 'text', text: words, tone: 'note' });
export const warning = (words: string): Block => ({ kind: 'text', text: words, tone: 'warning' });

export function table(head: string[], rows: Cell[][], options: Partial<Omit<Table, 'head' | 'rows'>> = {}): Block {
  return { kind: 'table', head, rows, wordColumns: 1, ...options };
}

/** The blocks, if the condition holds. */
export function when(condition: boolean, blocks: () => Block | Block[]): Block[] {
  return condition ? [blocks()].flat() : [];
}
