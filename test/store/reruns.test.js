import { afterAll, expect, test } from 'vitest';
import { readAgentRuns, saveAgentRun } from '../../src/store/agent-runs.js';
import { readAudits, saveAudit } from '../../src/store/audits.js';
import { noteCase } from '../../src/store/case-records.js';
import { Database } from '../../src/store/database.js';
import { workspace } from '../support/workspace.js';

const database = Database.open(workspace().path('store'), 'create');
noteCase(database, { id: 'A', language: 'c', cwe: [], aliases: [] });
afterAll(() => database.close());

test('an agent run that did not take place replaces none that did', () => {
  const after = (ending) => {
    saveAgentRun(database, { system: 's', case: 'A', sample: 0, ending });
    return readAgentRuns(database)[0].ending;
  };
  expect(['not-run', 'finished', 'not-run', 'timeout'].map(after)).toEqual([
    'not-run',
    'finished',
    'finished',
    'timeout',
  ]);
});

test('an audit that could not run replaces only that of another version of the case', () => {
  const after = (outcome, digest) => {
    saveAudit(database, { case: 'A', cheats: [{ outcome }], findings: [] }, digest);
    return readAudits(database)[0].cheats[0].outcome;
  };
  expect([after('error', 'one'), after('unscored', 'one'), after('unscored', undefined)]).toEqual(
    Array(3).fill('error'),
  );
  expect(after('unscored', 'two')).toBe('unscored');
});
