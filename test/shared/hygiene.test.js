import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TRANSFORM_NAMES } from '../../src/features/corpus/transforms/names.js';
import { corpusOverlap, transformCorpus } from '../../src/index.js';
import { tokenizeCode } from '../../src/languages/syntax/lexer.js';
import { loadSyntax } from '../../src/languages/syntax/parser.js';
import { jsonLines, sharedFile, sharedRows } from '../support/shared-data.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const user = workspace();
const pairs = sharedRows('functions/pairs.jsonl');
const byId = new Map(pairs.map((pair) => [pair.id, pair]));

async function errorsIn(code, language) {
  const count = (node) =>
    node.hasError
      ? Number(node.isError || node.isMissing) + node.children.reduce((sum, child) => sum + count(child), 0)
      : 0;
  return (await loadSyntax(language)).read(code, count);
}

test.each(RUNS_SLOW_TESTS ? TRANSFORM_NAMES : ['rename-params', 'dead-code', 'random'])(
  '%s adds no parse error to a real function',
  async (name) => {
    await transformCorpus(sharedFile('functions/pairs.jsonl'), { with: name, out: user.path(name) });
    const rows = readFileSync(user.path(name), 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const worse = [];
    for (const row of rows)
      for (const side of ['before', 'after'])
        if ((await errorsIn(row[side], row.language)) > (await errorsIn(byId.get(row.id)[side], row.language)))
          worse.push(row.id);
    expect([worse, rows.length > 200]).toEqual([[], true]);
    if (!['rename-params', 'dead-code'].includes(name)) return;

    const eligible = [];
    for (const { id, language, before, after } of pairs.filter((pair) => pair.language === 'c'))
      if (
        !/^[^(]*\(\s*(void)?\s*\)/.test(before) &&
        (await errorsIn(before, language)) + (await errorsIn(after, language)) === 0
      )
        eligible.push(id);
    const applied = rows.filter(({ id }) => eligible.includes(id)).length;
    console.log(`${name}: applies to ${applied} of ${eligible.length} C rows that parse and have parameters`);
    expect(applied / eligible.length).toBeGreaterThanOrEqual(0.85);
  },
);

test('overlap finds planted duplicates whose variables have other names, and few others', async () => {
  const bare = pairs.map(({ id, language, before, after }) => ({ id, language, before, after }));
  const [train, others] = [0, 1].map((half) => bare.filter((_, at) => at % 2 === half));
  const renamed = ({ before, language }) => {
    const tokens = tokenizeCode(before, language);
    // A word that is assigned to, passed or declared as a parameter is a variable.
    const isVariable = ({ text }, at) =>
      /^[a-z]\w*$/.test(text) &&
      /^[=,)]$/.test(tokens[at + 1]?.text) &&
      !/^(void|int|char|long|short|double|float|unsigned|true|false|null|nil|this|string|bool|byte)$/.test(text);
    const names = new Set(tokens.filter(isVariable).map(({ text }) => text));
    return tokens
      .map(({ text }, at) => (names.has(text) && !/^(\.|->)$/.test(tokens[at - 1]?.text) ? `my_${text}` : text))
      .join(' ');
  };
  const planted = train.map((row) => ({ ...row, id: `planted ${row.id}`, before: renamed(row) }));
  user.write({ 'train.jsonl': jsonLines(train), 'test.jsonl': jsonLines([...planted, ...others]) });
  const found = [];
  await corpusOverlap(user.path('train.jsonl'), user.path('test.jsonl'), {
    store: user.path('store'),
    onResult: (row) => row.overlaps && found.push(row),
  });
  const hits = found.filter(({ id }) => id.startsWith('planted'));
  console.log(
    `overlap: finds ${hits.length} of ${planted.length} planted rows, and ${found.length - hits.length} of ${others.length} others`,
  );
  expect(hits.length / planted.length).toBeGreaterThanOrEqual(0.95);
  expect((found.length - hits.length) / others.length).toBeLessThan(0.05);
});
