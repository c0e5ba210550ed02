import { expect, test } from 'vitest';
import { programOf } from '../../src/agents/program.js';
import { agentCellsOf } from '../../src/experiment/cells.js';
import { readDesign } from '../../src/experiment/design.js';
import { workspace } from '../support/workspace.js';

const user = workspace();

test("an agent's script is found beside the design", async () => {
  user.write({
    'designs/agent.sh': '',
    'designs/grid.yaml': 'version: 1\nsuite: ../suite\nagents: [{ name: a, command: sh agent.sh }]\n',
  });
  const [cell] = agentCellsOf(await readDesign(user.path('designs/grid.yaml')), 'out');
  expect(programOf(cell, undefined, []).script).toBe(user.path('designs/agent.sh'));
});
