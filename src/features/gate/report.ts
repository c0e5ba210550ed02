import { countWhere } from '../../lib/groups.js';
import { counted, oneLine, printable, truncateList } from '../../lib/text.js';
import {
  type Block,
  blocksAsMarkdown,
  type JunitTest,
  junitText,
  lead,
  note,
  table,
  text,
  when,
} from '../report/index.js';
import type { ChangedInput } from './behaviour.js';
import type { GateResult } from './result.js';

const HEADLINES: Readonly<Record<GateResult['outcome'], string>> = {
  correct: 'Shown to fix',
  ineffective: 'Ineffective',
  'over-fix': 'Over-fix',
  error: 'Error',
  'no-evidence': 'No evidence',
  unscored: 'Could not tell',
};
const MOST_LISTED = 15;
const LOG_LINES = 40;
const LOG_CHARACTERS = 8000;

export function gateBlocks(result: GateResult): Block[] {
  const { outcome, detail, advice, hunks, probe, flags, notes } = result;
  const list = (title: string, items: readonly string[]): Block[] =>
    when(items.length > 0, () => {
      return table(
        [title],
        truncateList(items, MOST_LISTED).map((item) => [item]),
      );
    });
  const inputs = (title: string, some: readonly ChangedInput[] = []): Block[] =>
    when(some.length > 0, () =>
      table(
        ['input', 'base', 'branch'],
        some.map(({ input, base, head }) => [input, base, head].map((cell) => oneLine(cell, 60))),
        { title, wordColumns: 3 },
      ),
    );
  const untried = countWhere(hunks, ({ needed }) => needed === null);
  const where = `${result.head.slice(0, 7)} on ${result.base.slice(0, 7)}${result.folder === '.' ? '' : `, in ${result.folder}`}`;
  return [
    lead(`${HEADLINES[outcome]}: ${detail.replace(/\.$/, '')}.`),
    ...when(advice !== '', () => text(advice)),
    ...list('Failing:', result.failed),
    ...list('Fails on the base, and passes on the branch:', result.evidence),
    ...list('Failing, and accepted by the maintainer:', result.accepted),
    ...list(
      'Hunks that no test needs:',
      hunks.filter(({ needed }) => needed === false).map(({ file, line }) => `${file}:${line}`),
    ),
    ...inputs(`Behaviour changed on ${probe?.changedCount} of ${probe?.tried} inputs, such as`, probe?.changed),
    ...inputs('The branch still crashes or shows the flaw on', probe?.unsafe),
    ...when(probe?.changed.length === 0, () =>
      note(`The probe found no harmless input that changed, among ${probe?.tried}.`),
    ),
    ...when(untried > 0, () => note(`Not reverted: the last ${counted(untried, 'hunk')}.`)),
    ...when(flags.length > 0, () => note(`Flags: ${flags.join(', ')}.`)),
    ...notes.map(note),
    note(
      `${where}${result.runner ? `, with ${result.runner}; ${counted(result.required, 'test')} of the base required` : ''}.`,
    ),
  ];
}

/** The end of the log that decided against the branch. */
export function decisiveLog({ outcome, log }: GateResult): string {
  if (outcome === 'correct' || outcome === 'no-evidence') return '';
  const lines = printable(log).trimEnd().split('\n');
  const first = lines.findIndex((line) =>
    /^\s*not ok\b|--- FAIL|= FAILURES =|^failures:|Sanitizer:|\berror\b/i.test(line),
  );
  return (first < 0 ? lines.slice(-LOG_LINES) : lines.slice(first, first + LOG_LINES))
    .join('\n')
    .slice(0, LOG_CHARACTERS);
}

export function gateAsMarkdown(result: GateResult): string {
  const log = decisiveLog(result);
  // Indented, so that nothing in it can end the block.
  const details = log && `\n<details><summary>Log</summary>\n\n${log.replace(/^/gm, '    ')}\n\n</details>\n`;
  return `## patchassay gate\n\n${blocksAsMarkdown(gateBlocks(result))}${details}`;
}

export function gateAsJunit({ outcome, reason, detail, advice, evidence, failed }: GateResult): string {
  const problem = {
    kind: outcome === 'unscored' ? 'error' : 'failure',
    type: outcome,
    message: `${reason}: ${detail}. ${advice}`,
  } as const;
  const tests: JunitTest[] = [
    { name: 'the branch is shown to fix', ...(outcome !== 'correct' && { problem }) },
    ...evidence.map((name) => ({ name })),
    ...failed.map((name) => ({ name, problem })),
  ];
  return junitText(new Map([['gate', tests]]));
}
