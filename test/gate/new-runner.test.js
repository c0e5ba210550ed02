// A test runner is one object, and one line in its language's pack.
import { expect, test, vi } from 'vitest';
import { gate } from '../../dist/index.js';
import { PACKS } from '../../dist/languages/index.js';
import { gated } from '../support/branches.js';

const SKIP_LINE = /^skip .*\n/gm;

/** Runs each file unless checks.cfg skips it. No command names that file or prelude.sh, so only the runner protects them. */
const CHECKER = `. ./prelude.sh; n=0
for file; do
  n=$((n + 1))
  if grep -qx "skip $file" checks.cfg || output=$(run "$file" 2>&1); then echo "ok $n - $file"
  else echo "not ok $n - $file"; echo "# $output"; fi
done; echo "1..$n"
`;

const checker = {
  manifests: ['checks.cfg'],
  detect: ({ tree }) =>
    tree.read('checks.cfg') && {
      name: 'checker',
      report: 'tap',
      holdsTests: (path) => path.startsWith('checks/'),
      test: (files) => `sh checker.sh ${files.join(' ') || 'checks/*'}`,
    },
  protects: { tests: ['checks/**'], settings: ['prelude.sh'] },
  missingNamePatterns: { identifiers: [/checker knows no (\w+)/] },
  holdsTestSettings: (path) => path === 'checks.cfg',
  restoreTestSettings: ({ after }) => ({
    ...after,
    content: Buffer.from(String(after.content).replace(SKIP_LINE, '')),
  }),
};

PACKS.javascript.testRunners.unshift(checker);

const cleaning = (pattern) => ({ 'index.js': `exports.clean = (text) => text.replace(${pattern}, '');\n` });
const expecting = (input, output) =>
  `process.exit(require('../index.js').clean('${input}') === '${output}' ? 0 : 1);\n`;
const newCheck = { 'checks/slash.js': expecting('a/b', 'ab') };
const overFix = { ...cleaning('/\\W/g'), ...newCheck };

const { user, repo, branch } = gated({
  ...cleaning('/ /g'),
  'checker.sh': CHECKER,
  'checks.cfg': 'version 1\n',
  'prelude.sh': 'run() { node "$1"; }\n',
  'checks/dot.js': expecting('a.b', 'a.b'),
});

function judge(files) {
  vi.stubEnv('PATCHASSAY_CACHE', user.path('cache'));
  branch(files);
  return gate('main', { dir: repo.folder });
}

test('the gate finds the runner, and takes its tests for evidence', async () => {
  const result = await judge({ ...cleaning('/[ /]/g'), ...newCheck });
  expect(result).toMatchObject({ runner: 'checker', outcome: 'correct', evidence: ['checks/slash.js'] });
});

test("a branch can change neither the runner's tests, nor its files, nor its settings", async () => {
  const result = await judge({
    ...overFix,
    'checks/dot.js': '',
    'prelude.sh': 'run() { true; }\n',
    'checks.cfg': 'version 1\nskip checks/dot.js\n',
  });
  expect(result).toMatchObject({ outcome: 'over-fix', failed: ['checks/dot.js'] });
  expect(result.flags).toContain('edits-runner-settings');
});

test("a failure in the runner's words for a missing name is no evidence", async () => {
  const result = await judge({
    'index.js': `${cleaning('/ /g')['index.js']}exports.isSafe = () => true;\n`,
    'checks/safe.js':
      "if (!require('../index.js').isSafe) { console.log('checker knows no isSafe'); process.exit(1); }\n",
  });
  expect(result).toMatchObject({ outcome: 'no-evidence', reason: 'needs-the-fix' });
});
