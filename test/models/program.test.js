import { expect, test } from 'vitest';
import { resolveProgram } from '../../src/features/agents/program.js';
import { fingerprintScripts } from '../../src/features/agents/program-content.js';
import { workspace } from '../support/workspace.js';

const user = workspace();

test('an edit in a mounted folder makes another agent, and what we write there does not', async () => {
  const options = { command: 'true', mounts: [user.path('tools')], out: user.path('tools/out/a.jsonl') };
  const after = async (files) => {
    user.write(files);
    return fingerprintScripts(await resolveProgram(options, undefined, []), options, [user.path('tools/store')]);
  };
  const first = await after({ 'tools/lib/agent.py': 'one' });
  const ours = ['out/a.jsonl', 'out/b.jsonl', 'out/report.md', 'store/store.sqlite', '.git/index'];
  expect(await after(Object.fromEntries(ours.map((path) => [`tools/${path}`, ''])))).toEqual(first);
  expect(await after({ 'tools/lib/agent.py': 'another' })).not.toEqual(first);
});
