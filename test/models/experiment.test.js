import { expect, test } from 'vitest';
import { resolveProgram } from '../../src/features/agents/program.js';
import { expandAgentCells } from '../../src/features/experiment/cells.js';
import { readDesign } from '../../src/features/experiment/design.js';
import { jsCase } from '../support/projects.js';
import { provider } from '../support/providers.js';
import { workspace } from '../support/workspace.js';

const user = workspace();

test("an agent's script is found beside the design", async () => {
  user.write({
    'designs/agent.sh': '',
    'designs/grid.yaml': 'version: 1\nsuite: ../suite\nagents: [{ name: a, command: sh agent.sh }]\n',
  });
  const [cell] = expandAgentCells(await readDesign(user.path('designs/grid.yaml')), 'out');
  expect((await resolveProgram(cell, undefined, [])).script).toBe(user.path('designs/agent.sh'));
});

test("a mistake in an agent's cell shows before a model is asked, and in a dry run", async () => {
  const { id, baseUrl, requests } = await provider('compatible', () => 'a reply');
  user.addCase(jsCase());
  user.write({
    'bad.yaml': `version: 1\nsuite: suite\nmodels: [{ model: ${id}, base_url: "${baseUrl}" }]\nagents: [{ name: a, preset: nonsense }]\n`,
  });
  for (const flags of [[], ['--dry-run']])
    expect(await user.cli(['experiment', 'bad.yaml', ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--preset must be one of'),
    });
  expect(requests).toEqual([]);
});
