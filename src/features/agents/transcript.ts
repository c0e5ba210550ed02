import { InputError } from '../../lib/errors.js';
import { distinct } from '../../lib/groups.js';
import { findName } from '../../lib/names.js';
import { findTranscript, readAgentRuns } from '../../store/agent-runs.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import type { ShowOptions } from '../run/index.js';

/** An agent's task, its output, each request that it made, and its last exchange with the model. */
export async function transcript(
  caseId: string,
  system: string,
  { store = DEFAULT_STORE, sample = 0 }: ShowOptions = {},
): Promise<string> {
  const database = Database.open(store, 'existing');
  try {
    const runs = readAgentRuns(database);
    if (runs.length === 0) throw new InputError('no agent has run in this store', { file: store });
    const name = {
      case: findName('case', caseId, distinct(runs.map((run) => run.case))),
      system: findName('system', system, distinct(runs.map((run) => run.system))),
      sample,
    };
    const text = findTranscript(database, name);
    if (text === undefined) throw new InputError(`${name.system} did not start on ${name.case}, sample ${sample}`);
    return text;
  } finally {
    database.close();
  }
}
