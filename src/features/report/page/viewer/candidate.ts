import { type CandidateEvidence, type CaseEvidence, type GridCase, MARKS, type Mark } from '../data.js';
import { button, element, unpack } from './dom.js';

export interface Choice {
  /** The case's position in the whole grid. */
  index: number;
  spec: GridCase;
  system: string;
  sample: number;
  outcome: Mark;
}

export async function openCandidate({ index, spec, system, sample, outcome }: Choice): Promise<void> {
  const dialog = document.getElementById('candidate') as HTMLDialogElement;
  const evidence = await unpack<CaseEvidence>(`evidence-${index}`);
  const candidate = evidence?.candidates.find((one) => one.system === system && one.sample === sample);
  const title = `${spec.id} · ${system}${sample === 0 ? '' : ` #${sample}`}`;
  const absent =
    'This page does not hold its evidence. `patchassay show` prints it, and `patchassay report --case` makes a page with it.';
  dialog.replaceChildren(
    element(
      'header',
      {},
      element('h2', {}, title),
      button('Close', () => dialog.close()),
    ),
    element(
      'p',
      { class: 'verdict' },
      element('i', { class: `mark ${outcome}`, 'aria-hidden': 'true' }, MARKS[outcome]),
      element('b', {}, outcome),
      candidate && ` ${outcome === 'correct' ? '' : `${candidate.reason}: `}${candidate.detail}`,
    ),
    ...(evidence && candidate ? describe(evidence, candidate) : [element('p', {}, absent)]),
  );
  dialog.showModal();
}

function describe(
  { description, reference }: CaseEvidence,
  { phases, lists, texts, change }: CandidateEvidence,
): Node[] {
  const pane = (title: string, ...content: (Node | string)[]): Node =>
    element('div', {}, element('h3', {}, title), element('pre', { tabindex: '0' }, ...content));
  return [
    element(
      'ol',
      { class: 'phases' },
      ...Object.entries(phases).map(([phase, status]) =>
        element('li', { class: status }, `${phase}: ${status.replace('-', ' ')}`),
      ),
    ),
    element('p', { class: 'note' }, description),
    ...lists.flatMap(([title, items]) => [
      element('h3', {}, title),
      element('ul', {}, ...items.map((item) => element('li', {}, item))),
    ]),
    element(
      'div',
      { class: 'panes' },
      pane(
        change.isApplied ? 'The changes that were tested' : 'What was handed in',
        ...diffLines(change.text || '(nothing)'),
      ),
      pane('The reference fix', ...diffLines(reference ?? '(not known)')),
    ),
    ...texts.map(([title, text]) => pane(title, text)),
  ];
}

function diffLines(diff: string): Node[] {
  const kindOf = (line: string): string => {
    if (/^(diff --git |\+\+\+ |--- |@@)/.test(line)) return 'heading';
    return { '+': 'added', '-': 'removed' }[line.charAt(0)] ?? 'context';
  };
  return diff
    .trimEnd()
    .split('\n')
    .map((line) => element('span', { class: kindOf(line) }, `${line}\n`));
}
