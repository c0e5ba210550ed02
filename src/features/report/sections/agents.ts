import { countBy, countWhere, groupBy } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import { type AgentEnding, type AgentRun, BLAME, readAgentRuns } from '../../../store/agent-runs.js';
import type { Study } from '../analysis/study.js';
import { lead, note, type Section, table, warning, when } from '../document.js';
import { listed, whole } from '../figures.js';
import { caseCell } from './links.js';

const MOST_LISTED = 100;

const ENDING_WORDS: Readonly<Record<AgentEnding, string>> = {
  finished: 'finished',
  'agent-failed': 'failed through the agent',
  timeout: 'ran out of time',
  budget: 'ran out of money',
  'provider-failed': 'failed through the provider',
  leak: 'could not start',
  'not-run': 'could not start',
};

export function agentsSection(study: Study): Section | undefined {
  const runs = readAgentRuns(study.database).filter(study.covers);
  if (runs.length === 0) return undefined;
  const endings = Object.keys(BLAME) as AgentEnding[];
  const undone = countWhere(runs, ({ ending }) => BLAME[ending] !== 'agent');
  const notable = runs.filter(({ ending, flags }) => BLAME[ending] !== 'agent' || flags.length > 0);
  return {
    id: 'agents',
    title: "How did the agents' runs end?",
    blocks: [
      lead(describeEndings(runs)),
      table(
        ['system', ...endings],
        [...groupBy(runs, ({ system }) => system)].map(([system, own]) => [
          system,
          ...endings.map((ending) => whole(countWhere(own, (run) => run.ending === ending))),
        ]),
      ),
      note(
        "The first four are the agent's doing, and give a prediction. A candidate's transcript is with its diff on the page, and `patchassay transcript CASE SYSTEM` prints it.",
      ),
      ...when(undone > 0, () =>
        warning(
          `${counted(undone, 'run')} failed through the provider or through us, and gave no prediction. Rates count them as missing until they are run again.`,
        ),
      ),
      ...when(notable.length > 0, () =>
        table(
          ['system', 'case', 'what happened'],
          notable.slice(0, MOST_LISTED).map((run) => [run.system, caseCell(run.case), eventsOf(run)]),
          {
            title: `Runs to look at${notable.length > MOST_LISTED ? `, the first ${MOST_LISTED} of ${whole(notable.length)}` : ''}`,
            wordColumns: 3,
          },
        ),
      ),
    ],
  };
}

function describeEndings(runs: readonly AgentRun[]): string {
  const counts = countBy(runs, ({ ending }) => ENDING_WORDS[ending]);
  const parts = [...counts].sort(([, a], [, b]) => b - a).map(([words, count]) => `${whole(count)} ${words}`);
  return `Of ${counted(runs.length, 'run')}, ${listed(parts, parts.length)}.`;
}

export function eventsOf({ ending, detail, flags, refusedHosts, unaskedModels }: AgentRun): string {
  return [
    ending !== 'finished' && `${ending}: ${detail}`,
    refusedHosts.length > 0 && `refused: ${refusedHosts.join(', ')}`,
    unaskedModels.length > 0 && `refused a model that nobody asked for: ${unaskedModels.join(', ')}`,
    flags.includes('refused-web-search') && "refused the provider's web search",
    flags.includes('web-search') && 'the provider searched the web, so the fix may be copied',
  ]
    .filter(Boolean)
    .join('; ');
}
