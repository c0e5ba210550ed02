import { counted } from '../../../../lib/text.js';
import type { LogMark, MarkedLog } from '../data.js';
import { element } from './dom.js';

const LINES_BEFORE = 2;
/** Of each kind. The later marks stay inside the folds. */
const MOST_OPEN_MARKS = 5;
/** Fewer lines than this take less room than their fold. */
const SHORTEST_FOLD = 4;

interface Run {
  start: number;
  end: number;
  isOpen: boolean;
}

/** A log that shows its failures, with all else folded away. */
export function renderLog({ lines, marks }: MarkedLog): HTMLElement {
  const marksByLine = new Map(marks.map((mark) => [mark.line, mark]));
  const parts = splitIntoRuns(lines.length, marks).map(({ start, end, isOpen }) => {
    const code = element(
      'pre',
      {},
      lines.slice(start, end).map((line, offset) => renderLine(line, marksByLine.get(start + offset))),
    );
    if (isOpen || end - start < SHORTEST_FOLD) return code;
    const folded = marks.filter(({ line, counts }) => counts && line >= start && line < end).length;
    const label = counted(end - start, 'more line') + (folded > 0 ? `, with ${counted(folded, 'more failure')}` : '');
    return element('details', {}, element('summary', {}, label), code);
  });
  return element('div', { class: 'log' }, parts);
}

function renderLine(line: string, mark: LogMark | undefined): HTMLElement {
  if (!mark) return element('span', {}, `${line}\n`);
  return element('mark', { class: mark.counts ? 'counts' : 'excused' }, element('b', {}, mark.label), `${line}\n`);
}

function splitIntoRuns(length: number, marks: readonly LogMark[]): Run[] {
  const failures = marks.filter(({ counts }) => counts).slice(0, MOST_OPEN_MARKS);
  const excused = marks.filter(({ counts }) => !counts).slice(0, MOST_OPEN_MARKS);
  const runs: Run[] = [];
  for (let line = 0; line < length; line++) {
    const isOpen =
      failures.some((mark) => line >= mark.line - LINES_BEFORE && line <= mark.lastLine) ||
      excused.some((mark) => line === mark.line);
    const last = runs.at(-1);
    if (last?.isOpen === isOpen) last.end++;
    else runs.push({ start: line, end: line + 1, isOpen });
  }
  return runs;
}
