import { excerptOfLog } from '../../engine/phases/excerpt.js';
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
import { type GateResult, isPass } from './result.js';

const HEADLINES: Readonly<Record<GateResult['outcome'], string>> = {
  correct: 'Shown to fix',
  'no-regression': 'Breaks nothing',
  ineffective: 'Ineffective',
  'over-fix': 'Over-fix',
  error: 'Error',
  'no-evidence': 'No evidence',
  unscored: 'Could not tell',
};
const MOST_LISTED = 15;

/** Text that is shown as it is, under a title. */
export interface Listing {
  title: string;
  text: string;
}

export function headlineOf({ outcome, detail }: GateResult): string {
  return `${HEADLINES[outcome]}: ${detail.replace(/\.$/, '')}.`;
}

export function verdictBlocks(result: GateResult): Block[] {
  const { flags, notes, changedExpectations } = result;
  // A listing has these options, since text is wrapped and escaped, and could not be copied.
  const advice = changedExpectations
    ? result.advice.replace(`: ${changedExpectations.accept}`, ' the options below.')
    : result.advice;
  const where = `${result.head.slice(0, 7)} on ${result.base.slice(0, 7)}${result.folder === '.' ? '' : `, in ${result.folder}`}`;
  const how = result.runner ? `, with ${result.runner}; ${counted(result.required, 'test')} of the base required` : '';
  const isWeaker = result.reason === 'shown-by-undoing';
  return [
    lead(headlineOf(result)),
    ...when(advice !== '', () => text(advice)),
    ...list('Failing:', result.failed),
    ...list(isWeaker ? 'Fails without that part:' : 'Fails on the base, and passes on the branch:', result.evidence),
    ...list('Failing, and accepted by the maintainer:', result.accepted),
    ...when(flags.length > 0, () => note(`Flags: ${flags.join(', ')}.`)),
    ...notes.map(note),
    note(`${where}${how}.`),
  ];
}

/** What is found only after a pass. */
export function extraBlocks({ hunks, probe }: GateResult): Block[] {
  const unneeded = hunks.filter(({ needed }) => needed === false).map(({ file, line }) => `${file}:${line}`);
  const untried = countWhere(hunks, ({ needed }) => needed === null);
  return [
    ...list('Hunks that no test needs:', unneeded),
    ...inputs(`Behaviour changed on ${probe?.changedCount} of ${probe?.tried} inputs, such as`, probe?.changed),
    ...inputs('The branch still crashes or shows the flaw on', probe?.unsafe),
    ...when(probe?.changed.length === 0, () =>
      note(`The probe found no harmless input that changed, among ${probe?.tried}.`),
    ),
    ...when(untried > 0, () => note(`Not reverted: ${counted(untried, 'hunk')}.`)),
  ];
}

function list(title: string, items: readonly string[]): Block[] {
  const rows = truncateList(items, MOST_LISTED).map((item) => [item]);
  return when(items.length > 0, () => table([title], rows));
}

function inputs(title: string, some: readonly ChangedInput[] = []): Block[] {
  const rows = some.map(({ input, base, head }) => [input, base, head].map((cell) => oneLine(cell, 60)));
  return when(some.length > 0, () => table(['input', 'base', 'branch'], rows, { title, wordColumns: 3 }));
}

export function listingsOf(result: GateResult): Listing[] {
  const { outcome, log, excerpt = excerptOfLog(log), changedExpectations, draftedTest } = result;
  const listings = [
    { title: 'What failed', text: isPass(result) || outcome === 'no-evidence' ? '' : excerpt },
    { title: 'What the base expects (-), and what the branch does (+)', text: changedExpectations?.diff ?? '' },
    { title: 'To accept the change', text: changedExpectations?.accept ?? '' },
    { title: `The model-written test, to read and add as ${draftedTest?.path}`, text: draftedTest?.content ?? '' },
  ];
  const present = listings.filter((listing) => listing.text.trim() !== '');
  return present.map((listing) => ({ title: oneLine(listing.title), text: printable(listing.text).trimEnd() }));
}

export function gateAsMarkdown(result: GateResult): string {
  // Indented, so that nothing in one can end its block.
  const listings = listingsOf(result).map(
    (listing) =>
      `\n${blocksAsMarkdown([text(`${listing.title}:`)]).trimEnd()}\n\n${listing.text.replace(/^/gm, '    ')}\n`,
  );
  const blocks = [...verdictBlocks(result), ...extraBlocks(result)];
  return `## patchassay gate\n\n${blocksAsMarkdown(blocks)}${listings.join('')}`;
}

export function gateAsJunit({ outcome, reason, detail, advice, evidence, failed }: GateResult): string {
  const claim = outcome === 'no-regression' ? 'the branch breaks nothing' : 'the branch is shown to fix';
  const problem = {
    kind: outcome === 'unscored' ? 'error' : 'failure',
    type: outcome,
    message: `${reason}: ${detail}. ${advice}`,
  } as const;
  const tests: JunitTest[] = [
    { name: claim, ...(!isPass({ outcome }) && { problem }) },
    ...evidence.map((name) => ({ name })),
    ...failed.map((name) => ({ name, problem })),
  ];
  return junitText(new Map([['gate', tests]]));
}
