import type { Estimate } from '../../lib/stats/estimate.js';
import type { Rate } from './analysis/rates.js';

const UNDEFINED = 'n/a';

export function whole(count: number): string {
  return count.toLocaleString('en');
}

export function patches(count: number): string {
  return count === 1 ? '1 patch' : `${whole(count)} patches`;
}

/** The first few names, as a sentence lists them. */
export function listed(names: readonly string[], most = 3): string {
  const shown = names.length > most ? [...names.slice(0, most), `${whole(names.length - most)} more`] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}

export function percent(share: number | null): string {
  return share === null ? UNDEFINED : `${hundredths(share)}%`;
}

export function percentRange({ low, high }: Pick<Estimate, 'low' | 'high'>): string {
  return low === null || high === null ? UNDEFINED : `${hundredths(low)}–${hundredths(high)}%`;
}

export function percentWithInterval(figure: Rate | Estimate): string {
  const value = 'rate' in figure ? figure.rate : figure.value;
  return value === null || figure.low === null ? percent(value) : `${percent(value)} (${percentRange(figure)})`;
}

/** A difference of two rates, in percentage points. */
export function points(share: number | null): string {
  if (share === null) return UNDEFINED;
  return `${share > 0 ? '+' : ''}${hundredths(share)}`;
}

export function pointsRange({ low, high }: Estimate): string {
  return low === null ? UNDEFINED : `${points(low)} to ${points(high)}`;
}

export function decimal(value: number | null | undefined, digits = 2): string {
  return value === null || value === undefined ? UNDEFINED : value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
}

export function decimalWithInterval({ value, low, high }: Estimate, digits = 2): string {
  const interval = low === null || value === null ? '' : ` (${decimal(low, digits)} to ${decimal(high, digits)})`;
  return decimal(value, digits) + interval;
}

/** Small sums keep two significant digits. */
export function dollars(amount: number | null): string {
  if (amount === null) return 'unknown';
  return `$${amount.toLocaleString('en', amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;
}

export function pValue(p: number | null | undefined): string {
  return typeof p === 'number' && p < 0.001 ? '<0.001' : decimal(p, 3);
}

function hundredths(share: number): string {
  return decimal(100 * share, 1);
}
