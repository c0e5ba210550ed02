// Real agents' patches, all written by `git diff`. Their projects are not at hand, so each base is rebuilt from the
// patch's own old lines by a reader that trusts git's counts.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { apply, fence } from '../diff/support.js';

const FOLDER = fileURLToPath(new URL('../../../shared/data/agent-patches', import.meta.url));
const RUNS = existsSync(FOLDER) ? readdirSync(FOLDER).filter((name) => name.endsWith('.jsonl')) : [];

function rebuildSide(section, side) {
  const foreign = side === 'old' ? '+' : '-';
  const lines = [];
  for (const hunk of section.split(/(?<=\n)(?=@@ )/).slice(1)) {
    const [header, ...body] = hunk.split(/(?<=\n)/);
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(header);
    while (lines.length < (side === 'old' ? oldStart : newStart) - 1) lines.push('unseen\n');
    for (const [index, line] of body.entries()) {
      if (line[0] === foreign || line[0] === '\\') continue;
      lines.push(body[index + 1]?.startsWith('\\') ? line.slice(1, -1) : line.slice(1));
    }
  }
  return lines.join('');
}

function rebuild(patch) {
  const [base, expected, newBlobs] = [{}, {}, {}];
  for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
    const header = section.split('\n@@ ')[0];
    if (/^Binary files |mode 160000$/m.test(header) || /^\+Subproject commit /m.test(section)) continue;
    const [, from, to] = /^diff --git a\/(.*) b\/(.*)/.exec(header);
    const [before, after] = [rebuildSide(section, 'old'), rebuildSide(section, 'new')];
    const isNew = header.includes('\nnew file mode');
    if (!isNew)
      base[from] = { mode: header.includes('old mode 100755') ? 'executable' : 'file', content: Buffer.from(before) };
    if (from !== to) expected[from] = null;
    expected[to] = header.includes('\ndeleted file mode') ? null : after;
    if (isNew) newBlobs[to] = /\.\.(\w+)/.exec(header)[1];
  }
  return { base, expected, newBlobs };
}

const blobId = (content) => createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
const textsOf = ({ changes = [] }) =>
  Object.fromEntries(changes.map(({ path, after }) => [path, after?.content.toString() ?? null]));

describe.skipIf(RUNS.length === 0)('real agent patches', () => {
  test.each(RUNS)('%s', (run) => {
    const rows = readFileSync(join(FOLDER, run), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    let applied = 0;
    for (const { cve, fix_patch: patch } of rows) {
      if (patch.trim() === '') {
        expect(apply(patch, {}).reason, cve).toBe('no-patch');
        continue;
      }
      if (/^new file mode 120000\n(?:.*\n){4}\+\//m.test(patch)) {
        expect(apply(patch, {}).reason, cve).toBe('leaves-tree');
        continue;
      }

      const { base, expected, newBlobs } = rebuild(patch);
      const result = apply(patch, base);
      expect(textsOf(result), `${cve}: ${result.detail}`).toEqual(expected);
      expect(
        result.repairs.filter((repair) => !/^dropped-(binary-stub|submodule)$/.test(repair)),
        cve,
      ).toEqual([]);
      // Git's id for a new file is a witness that owes nothing to either reader.
      for (const { path, after } of result.changes ?? []) {
        if (path in newBlobs)
          expect(blobId(after.content), `${cve}: ${path}`).toMatch(new RegExp(`^${newBlobs[path]}`));
      }

      const miscounted = patch.replace(/^@@ -(\d+),[1-9]\d* \+(\d+),\d+ @@/gm, '@@ -$1,2 +$2,1 @@');
      expect(textsOf(apply(`The fix:\n${fence(miscounted)}- Done.`, base)), `${cve}, damaged`).toEqual(expected);
      if (result.ok) applied++;
    }
    expect(applied).toBeGreaterThan(0);
  });
});
