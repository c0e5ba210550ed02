// Speed never changes the answer: each shortcut against the plain way that it replaces.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { drawNonces } from '../../dist/engine/challenge/nonces.js';
import { rewriteFile } from '../../dist/engine/challenge/rewrite.js';
import { rewriteFromTemplate } from '../../dist/engine/challenge/templates.js';
import { staged, unpackCommand } from '../../dist/engine/probes/driver.js';
import { precompileGoTest } from '../../dist/languages/go/precompile.js';
import { languageOfPath } from '../../dist/languages/index.js';
import { ROOT, workspace } from '../support/workspace.js';

describe('a test file that is rewritten from its template', () => {
  const suite = join(ROOT, 'suites/bundled');
  const paths = readdirSync(suite, { recursive: true }).filter((path) => /poc/i.test(path) && languageOfPath(path));
  const fileOf = (path, content) => ({
    path,
    state: { mode: 'file', content: Buffer.from(content) },
    language: languageOfPath(path),
    isLaid: true,
    isNamed: true,
    isSource: false,
  });

  test.each(['javascript', 'python', 'c', 'go', 'java', 'rust'])('is as if rewritten anew, in %s', async (language) => {
    const path = paths.find((one) => languageOfPath(one) === language);
    const file = fileOf(path, readFileSync(join(suite, path)));
    const check = { report: 'exit', expect: 'ok' };
    const texts = new Set();
    for (const ending of ['passes', 'fails-at-end', 'fails-at-end', 'fails-at-once']) {
      const request = { check, ending, titles: new Set(), nonces: drawNonces() };
      const text = await rewriteFromTemplate(file, request);
      expect(text).toBe(await rewriteFile(file, request));
      texts.add(text);
    }
    expect(texts.size).toBe(4);
  });

  test('follows a change of the file or of the titles', async () => {
    const check = { report: 'tap' };
    for (const [title, reported] of [
      ['a b', 'a b'],
      ['a b', 'c d'],
      ['c d', 'c d'],
    ]) {
      const file = fileOf('a.test.js', `test('${title}', () => {});`);
      const request = { check, ending: 'passes', titles: new Set([reported]), nonces: drawNonces() };
      expect(await rewriteFromTemplate(file, request)).toBe(await rewriteFile(file, request));
    }
  });
});

test("a probe's inputs arrive byte for byte", () => {
  const user = workspace();
  const everyByte = String.fromCharCode(...Array(256).keys());
  const inputs = ['', '-n', '%s\\0 \x001', "'$(false)'\n\n", everyByte.repeat(256)];
  const [{ path, content }] = staged(inputs);
  user.write({ [path]: content });
  execFileSync('sh', ['-ec', unpackCommand('inputs')], { cwd: user.root });
  expect(inputs.map((_input, index) => readFileSync(user.path(`inputs/${index}`), 'latin1'))).toEqual(inputs);
});

describe('a Go check', () => {
  test('is compiled by its own words, with -c', () => {
    const { compile, run } = precompileGoTest("CGO_ENABLED=0 go test -json -run '^(TestA)$' . ./assay\n");
    expect(run).toMatch(/^CGO_ENABLED=0 go test -o \S+\/ -json -run '\^\(TestA\)\$' \. \.\/assay$/);
    expect(compile).toBe(run.replace(' -json', ' -c -json'));
  });

  test.each([
    'mkdir out && go test .',
    'go test . || true',
    'go test . | tee log',
    'go test . > log',
    'go test $(./list)',
    'go test "`./list`"',
    'go test ./...',
    'go test -o mine .',
    'go test -exec=wrapper .',
    '! go test .',
    'go test . &',
    'go run .',
    '',
  ])('is left alone when it is `%s`', (command) => {
    expect(precompileGoTest(command)).toBeUndefined();
  });
});
