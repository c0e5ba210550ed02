// Git writes the diff between two random trees. Applying it to the first must give the second.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { renderDiff } from '../../src/lib/diff/index.js';
import { apply, expectRefused, fence, statesOf, symlink } from './support.js';

const RUNS = { seed: 20_240_607, numRuns: 60 };
const MODES = { file: '100644', executable: '100755', symlink: '120000' };
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
let repository;

const git = (args, input) => execFileSync('git', args, { cwd: repository, env, input, encoding: 'utf8' });

beforeAll(() => {
  repository = mkdtempSync(join(tmpdir(), 'patchassay-diff-'));
  git(['init', '--quiet', '--initial-branch=main']);
});
afterAll(() => rmSync(repository, { recursive: true }));

/** Makes `main` a history of exactly these trees. */
function commit(...trees) {
  const data = (bytes) => [`data ${Buffer.byteLength(bytes)}\n`, bytes, '\n'];
  const stream = trees.flatMap((files) => [
    'commit refs/heads/main\ncommitter A <a@example.invalid> 0 +0000\n',
    ...data('Change\n\n- a bullet\n+ another\n```\ncode\n'),
    'deleteall\n',
    ...[...statesOf(files)].flatMap(([path, { mode, content }]) => [
      `M ${MODES[mode]} inline ${JSON.stringify(path)}\n`,
      ...data(content),
    ]),
  ]);
  git(['fast-import', '--quiet', '--force'], Buffer.concat(stream.map((part) => Buffer.from(part))));
}

function gitDiff(before, after, options = []) {
  commit(before, after);
  return git(['diff', ...options, 'main~', 'main']);
}

function expectTree(patch, before, after) {
  const result = apply(patch, before);
  expect(result.reason ?? 'no-patch', `${result.detail}\n${patch}`).toBe('no-patch');
  const tree = statesOf(before);
  for (const change of result.changes ?? []) {
    if (change.after) tree.set(change.path, change.after);
    else tree.delete(change.path);
  }
  expect(tree, patch).toEqual(statesOf(after));
  return result;
}

const AWKWARD = [
  '',
  'x',
  '}',
  '-- a/f',
  '++ b/f',
  '- ',
  '- item',
  ' y',
  '```',
  '@@ -1 +1 @@',
  '\\ z',
  'é',
  'cr\r',
  '\ufeffmark',
  'diff --git a/f b/f',
];
const NAMES = ['f', 'a/f', 'b/f', 'b', 'sp ace/x y', 'é"\t.md', 'x b/y', 'f.orig', 'd', 'd/e/f'];

const awkwardText = fc
  .tuple(fc.array(fc.constantFrom(...AWKWARD), { maxLength: 14 }), fc.boolean())
  .map(([lines, ended]) => lines.join('\n') + (ended ? '\n' : ''));
const shared = (tail) => `${'a line that makes files similar\n'.repeat(12)}${tail}`;
const textFile = fc.record({
  mode: fc.constantFrom('file', 'file', 'executable'),
  content: fc.oneof(awkwardText, awkwardText.map(shared)).map((text) => Buffer.from(text)),
});
const noise = Buffer.from(Array.from({ length: 900 }, (_, n) => (n * n + (n >> 3)) % 251));
const binaryFile = fc.uint8Array({ maxLength: 80 }).map((bytes) => Buffer.concat([noise, bytes]));
const linkFile = fc.constantFrom('elsewhere', 'other').map(symlink);

function treeFrom(file) {
  return fc
    .dictionary(fc.constantFrom(...NAMES), file, { maxKeys: 5 })
    .map((files) =>
      Object.fromEntries(
        Object.entries(files).filter(([path]) => !(path.split('/')[0] in files && path.includes('/'))),
      ),
    );
}
const anyTree = treeFrom(fc.oneof({ arbitrary: textFile, weight: 5 }, binaryFile, linkFile));

test('any diff that git writes applies without a repair', () => {
  const options = fc.tuple(
    fc.constantFrom('-U0', '-U1', '-U3'),
    fc.constantFrom('--no-renames', '-M', '-C', '--find-copies-harder'),
    fc.constantFrom([], [], ['--no-prefix'], ['--src-prefix=before/', '--dst-prefix=new/']),
  );
  const property = fc.property(anyTree, anyTree, options, (before, after, flags) => {
    expect(expectTree(gitDiff(before, after, ['--binary', ...flags.flat()]), before, after).repairs).toEqual([]);
  });
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns * 2 });
});

test('a series of mails applies without a repair', () => {
  const property = fc.property(anyTree, anyTree, anyTree, (first, second, third) => {
    commit(first, second, third);
    expect(expectTree(git(['format-patch', '--stdout', '-C', '-2', 'main']), first, third).repairs).toEqual([]);
  });
  fc.assert(property, RUNS);
});

test('what renderDiff writes gives the same changes again', () => {
  const tree = treeFrom(fc.oneof({ arbitrary: textFile, weight: 5 }, linkFile));
  const property = fc.property(tree, tree, (before, after) => {
    const [old, current] = [statesOf(before), statesOf(after)];
    const changes = [...new Set([...old.keys(), ...current.keys()])]
      .map((path) => ({ path, before: old.get(path) ?? null, after: current.get(path) ?? null }))
      .filter((change) => JSON.stringify(change.before) !== JSON.stringify(change.after));
    expect(expectTree(renderDiff(changes), before, after).repairs).toEqual([]);
  });
  fc.assert(property, RUNS);
});

// Every second line is unique, so a damaged hunk still has only one place to go.
const line = fc.tuple(
  fc.constantFrom('', '-- note', ' y', '```', '- item', '}'),
  fc.constantFrom('keep', 'keep', 'keep', 'keep', 'drop', 'change', 'add'),
);
const versions = fc.array(line, { minLength: 1, maxLength: 25, size: 'max' }).map((rows) => {
  const after = {
    keep: (text) => text,
    drop: () => '',
    change: () => '++ changed\n',
    add: (text) => `${text} added\n`,
  };
  return [
    `${rows.map(([text], n) => `line ${n}\n${text}\n`).join('')}old end\n`,
    `${rows.map(([text, fate], n) => `line ${n}\n${after[fate](`${text}\n`)}`).join('')}new end\n`,
  ];
});
const twoFiles = fc.tuple(versions, versions).map(([f, g]) => [
  { f: f[0], 'src/g': g[0] },
  { f: f[1], 'src/g': g[1] },
]);

const HEADER = /^@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@.*/gm;
const shift = (number, by) => Math.max(Number(number) + by, 0);
const DAMAGE = {
  counts: (patch, by) => patch.replace(HEADER, (_, a, b, c, d) => `@@ -${a},${shift(b, by)} +${c},${shift(d, by)} @@`),
  numbers: (patch, by) => patch.replace(HEADER, (_, a, b, c, d) => `@@ -${shift(a, by)},${b} +${shift(c, by)},${d} @@`),
  noNumbers: (patch) => patch.replace(HEADER, '@@ ... @@'),
  noGitHeaders: (patch) => patch.replace(/^(diff --git|index) .*\n/gm, ''),
  noPrefixes: (patch) => patch.replace(/ [ab]\/(?=f$|f |src)/gm, ' '),
  trimmed: (patch) => patch.replace(/^ $/gm, ''),
  bullets: (patch) => `${patch}- What changed\n- And why\n`,
  fenced: (patch) => `The fix:\n\n${fence(patch)}\nDone.\n`,
  noLastNewline: (patch) => patch.slice(0, -1),
  crlf: (patch) => patch.replaceAll('\n', '\r\n'),
};

test('damage to the packaging does not change the tree', () => {
  const damages = fc
    .subarray(Object.keys(DAMAGE))
    .filter((kinds) => !(kinds.includes('bullets') && kinds.includes('fenced')));
  const trials = fc.array(fc.tuple(damages, fc.integer({ min: -4, max: 4 })), { minLength: 8, maxLength: 8 });
  const property = fc.property(twoFiles, trials, ([before, after], list) => {
    const clean = gitDiff(before, after);
    for (const [kinds, by] of list)
      expectTree(
        kinds.reduce((patch, kind) => DAMAGE[kind](patch, by), clean),
        before,
        after,
      );
  });
  fc.assert(property, RUNS);
});

test('a backwards diff is reversed', () => {
  const property = fc.property(twoFiles, ([before, after]) =>
    expectRefused(apply(gitDiff(after, before), before), 'reversed'),
  );
  fc.assert(property, { ...RUNS, numRuns: 15 });
});

test('a binary patch is checked against its blob ids', () => {
  const [before, after] = [{ f: noise }, { f: Buffer.concat([noise, Buffer.from('more')]) }];
  const patch = gitDiff(before, after, ['--binary']);
  expect(patch).toContain('\ndelta ');
  expectRefused(apply(patch, { f: 'other' }), 'base-mismatch');
  expectRefused(apply(patch, after), 'reversed');
  expectRefused(apply(patch.replace(/(delta \d+\n.{6})../, '$100'), before), 'not-a-patch', 'damaged');
});

test('a diff with lines torn out or swapped gets an answer, never an exception', () => {
  const swaps = fc.array(fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 4 }), { minLength: 20, maxLength: 20 });
  const property = fc.property(anyTree, anyTree, swaps, (before, after, trials) => {
    const clean = gitDiff(before, after, ['--binary', '-C']).split('\n');
    for (const trial of trials) {
      const torn = [...clean];
      for (const [to, from] of trial) torn[to % torn.length] = clean[from % (clean.length * 2)];
      apply(torn.filter((text) => text !== undefined).join('\n'), before);
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 30 });
});
