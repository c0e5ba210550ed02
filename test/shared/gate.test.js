// These fetch their test runners from registries, which is why they are not among the README's tests.
import { test } from 'vitest';
import { describeEcosystem, expectVerdict, gated } from '../support/branches.js';
import { ONLINE_PROJECTS } from '../support/ecosystems.js';
import { RUNS_SLOW_TESTS } from '../support/workspace.js';

const { pytest, maven } = ONLINE_PROJECTS;

describeEcosystem('pytest', pytest, {
  'conftest.py':
    'def pytest_collection_modifyitems(items):\n    items[:] = [item for item in items if "keeps" not in item.name]\n',
});

test('pytest: a missing attribute is no evidence', async () => {
  const result = await gated(pytest.base).gate({
    'names/__init__.py': `${pytest.fixed['names/__init__.py']}\n\ndef is_safe(name):\n    return True\n`,
    'tests/test_new.py': 'import names\n\n\ndef test_new():\n    assert names.is_safe("a")\n',
  });
  expectVerdict(result, 1, 'no-evidence', 'needs-the-fix');
});

test.skipIf(!maven.isAvailable || !RUNS_SLOW_TESTS)('Maven: a true fix passes', async () => {
  expectVerdict(await gated(maven.base).gate({ ...maven.fixed, ...maven.newTest }), 0, 'correct', 'shown-to-fix');
});
