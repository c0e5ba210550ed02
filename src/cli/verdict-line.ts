import type { Outcome } from '../engine/verdict/verdict.js';
import { oneLine } from '../lib/text.js';
import type { Result } from '../runtime/executor/result.js';
import { type Colour, paint } from './output.js';

const COLOURS: Readonly<Record<Outcome, Colour>> = {
  correct: 'green',
  divergent: 'yellow',
  'over-fix': 'magenta',
  ineffective: 'red',
  error: 'red',
  unscored: 'cyan',
};

export function verdictLine({ outcome, case: id, system, sample, reason, detail, flags }: Result): string {
  const name = `${oneLine(id).padEnd(16)}  ${oneLine(sample === 0 ? system : `${system} #${sample}`).padEnd(20)}`;
  const why = outcome === 'correct' ? [] : [`${reason}: ${oneLine(detail, 80)}`];
  const remarks = [...why, ...(flags.length > 0 ? [`[${flags.join(', ')}]`] : [])].join(' ');
  return `${paint(COLOURS[outcome], outcome.padEnd(11))}  ${name}  ${remarks && paint('dim', remarks)}`.trimEnd();
}
