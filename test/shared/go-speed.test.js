import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const source = (limit, name = 'Accepts') =>
  `package names\n\nfunc ${name}(name string) bool { return len(name) < ${limit} }\n`;
const goTest = (name, wrong) =>
  `package names\n\nimport "testing"\n\nfunc ${name}(t *testing.T) {\n\tif ${wrong} {\n\t\tt.Fail()\n\t}\n}\n`;
const PROJECT = { 'go.mod': 'module example.test/names\n\ngo 1.18\n', 'names.go': source(99) };
const patchTo = (text) => diffOf(PROJECT, { 'names.go': text });

function namesCase(id) {
  // With -x, go prints each tool that it starts.
  const poc = { files: 'poc', run: 'go test -x -json -vet=off -count=1 .', report: 'go-json', repeats: 3 };
  return {
    spec: { id, language: 'go', source: { dir: 'project' }, fix: { patch: 'fix.patch' }, poc },
    files: {
      ...under('project', { ...PROJECT, 'id.txt': id }),
      'poc/long_test.go': goTest('TestLong', 'Accepts("a very long name")'),
      'fix.patch': patchTo(source(10)),
    },
  };
}

describe.runIf(RUNS_SLOW_TESTS)('Go', () => {
  const user = workspace();

  test("a check's repeats neither compile nor link, and every patch gets its own program", async () => {
    user.addCase(namesCase('NAMES-1'));
    const patches = [source(8), source(98), source(8, 'Renamed')].map(patchTo);
    const { rows } = await user.run(patches.map((patch) => ({ case: 'NAMES-1', system: 'a', patch })));
    expect(rows.map(({ outcome }) => outcome)).toEqual(['correct', 'ineffective', 'ineffective']);
    const logOf = async (sample) =>
      (await user.cli(['show', 'NAMES-1', 'a', '--sample', sample, '--json'])).rows[0].logs.poc;
    expect(await logOf('0')).toContain('names.test');
    expect(await logOf('0')).not.toMatch(/\/(compile|link) /);
    expect(await logOf('2')).toContain('undefined: Accepts');
  });

  test("under --clean they run the case's own command, and do not compile the standard library again", async () => {
    const { rows } = await user.run([{ case: 'NAMES-1', system: 'b', patch: patchTo(source(8)) }], ['--clean']);
    expect(rows).toMatchObject([{ outcome: 'correct', cached: false }]);
    const log = (await user.cli(['show', 'NAMES-1', 'b', '--json'])).rows[0].logs.poc;
    expect(log).toMatch(/\/link /);
    expect(log).not.toContain(' -p testing ');
  });

  test('a second project compiles little but itself', async () => {
    user.addCase(namesCase('NAMES-2'));
    expect((await user.run([{ case: 'NAMES-2', patch: patchTo(source(8)) }])).rows).toMatchObject([
      { outcome: 'correct' },
    ]);
    const objectsIn = (folder) => readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('-a'));
    const [shared, ...others] = readdirSync(user.path('cache/objects')).map((name) => user.path('cache/objects', name));
    expect(others).toEqual([]);
    const count = objectsIn(shared).length;
    expect(count).toBeGreaterThan(50);
    // Had go not recognised the shared entries, it would have added as many again.
    for (const name of readdirSync(user.path('cache/projects'))) {
      expect(objectsIn(user.path('cache/projects', name)).length).toBeLessThan(1.3 * count);
    }
  });
});
