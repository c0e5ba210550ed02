import { expect } from 'vitest';
import { applyPatch } from '../../src/lib/diff/index.js';

export const lines = (...texts) => texts.map((text) => `${text}\n`).join('');

export const BAD = lines('one', 'bad', 'three');
export const GOOD = lines('one', 'good', 'three');
export const FIX = edit('a.txt', '@@ -1,3 +1,3 @@', ' one', '-bad', '+good', ' three');

export function edit(path, ...body) {
  return lines(`--- a/${path}`, `+++ b/${path}`, ...body);
}

export function create(path, ...added) {
  return lines('--- /dev/null', `+++ b/${path}`, `@@ -0,0 +1,${added.length} @@`, ...added.map((text) => `+${text}`));
}

export const fence = (diff) => `\`\`\`diff\n${diff}\`\`\`\n`;
export const symlink = (target) => ({ mode: 'symlink', content: Buffer.from(target) });
export const executable = (text) => ({ mode: 'executable', content: Buffer.from(text) });

/** Each file is its text, its bytes, or its whole state. */
export function statesOf(files) {
  const toState = (file) => (file.mode ? file : { mode: 'file', content: Buffer.from(file) });
  return new Map(Object.entries(files).map(([path, file]) => [path, toState(file)]));
}

export function treeOf(files) {
  const states = statesOf(files);
  const paths = [...states.keys()];
  return {
    read: (path) => states.get(path) ?? (paths.some((other) => other.startsWith(`${path}/`)) ? 'directory' : undefined),
    paths: () => paths,
  };
}

/** Applies a patch, and checks on the way that strict mode differs by the repairs alone. */
export function apply(text, files = { 'a.txt': BAD }, drops = undefined) {
  const tree = treeOf(files);
  const result = applyPatch(text, tree, { strict: false, drops });
  const strict = applyPatch(text, tree, { strict: true, drops });
  expect(strict.ok).toBe(result.ok && result.repairs.length === 0);
  if (result.ok) for (const repair of result.repairs) expect(strict.detail).toContain(repair);
  return result;
}

/** The text of each changed file, or `null` for a deleted one. */
export function textsOf(result) {
  expect(result.detail).toBeUndefined();
  return Object.fromEntries(result.changes.map(({ path, after }) => [path, after?.content.toString() ?? null]));
}

export function expectApplied(result, texts, repairs) {
  expect(textsOf(result)).toEqual(texts);
  expect(result.repairs).toEqual(repairs);
}

export function expectFixed(result, repairs) {
  expectApplied(result, { 'a.txt': GOOD }, repairs);
}

export function expectRefused(result, reason, detail = '') {
  expect(result).toMatchObject({ ok: false, reason, detail: expect.stringMatching(detail) });
}
