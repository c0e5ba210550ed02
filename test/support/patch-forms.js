// Writes one change in each of the forms that agents use. A change is a list of `{ path, before, after }`, where each
// side is a text that ends in a newline, or null for no file.
import { structuredPatch } from 'diff';
import fc from 'fast-check';

const asText = (lines) => lines.map((line) => `${line}\n`).join('');
const fenced = (text, info = '') => `\`\`\`${info}\n${text}\`\`\`\n`;
const sideOf = (hunk, otherSign) => hunk.lines.filter((line) => line[0] !== otherSign).map((line) => line.slice(1));
const oldSide = (hunk) => sideOf(hunk, '+');
const newSide = (hunk) => sideOf(hunk, '-');

function hunksOf({ before, after }, context) {
  return structuredPatch('', '', before ?? '', after ?? '', '', '', { context }).hunks;
}

/** Forms without line numbers need enough context that each hunk matches once, also after the hunks before it. */
function uniqueHunksOf(file) {
  for (let context = 1; ; context *= 2) {
    const hunks = hunksOf(file, context);
    if (!file.before || matchOnce(hunks, file.before)) return hunks;
  }
}

function matchOnce(hunks, before) {
  const original = `\n${before}`;
  let current = original;
  for (const hunk of hunks) {
    const old = `\n${asText(oldSide(hunk))}`;
    // A blank SEARCH text stands for a new file.
    if (old.trim() === '' && before.trim() !== '') return false;
    if ([original, current].some((text) => text.indexOf(old) !== text.lastIndexOf(old))) return false;
    current = current.replace(old, () => `\n${asText(newSide(hunk))}`);
  }
  return true;
}

function diffSection(file, oldPrefix, newPrefix) {
  const range = (start, count) => `${count === 0 ? start - 1 : start},${count}`;
  const header = (hunk) => `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
  return asText([
    `--- ${file.before === null ? '/dev/null' : oldPrefix + file.path}`,
    `+++ ${file.after === null ? '/dev/null' : newPrefix + file.path}`,
    ...hunksOf(file, 3).flatMap((hunk) => [header(hunk), ...hunk.lines]),
  ]);
}

function diff(change, oldPrefix = 'a/', newPrefix = 'b/') {
  return change.map((file) => diffSection(file, oldPrefix, newPrefix)).join('');
}

function envelopeSection(file, root) {
  const path = root + file.path;
  if (file.after === null) return [`*** Delete File: ${path}`];
  if (file.before === null) return [`*** Add File: ${path}`, ...hunksOf(file, 0).flatMap((hunk) => hunk.lines)];
  return [`*** Update File: ${path}`, ...uniqueHunksOf(file).flatMap((hunk) => ['@@', ...hunk.lines])];
}

function envelope(change, root = '') {
  return asText(['*** Begin Patch', ...change.flatMap((file) => envelopeSection(file, root)), '*** End Patch']);
}

/** No block can delete a file, so an envelope does that. */
function searchReplace(change, wrap, [start, end] = ['<<<<<<< SEARCH', '>>>>>>> REPLACE']) {
  const block = (hunk) => asText([start, ...oldSide(hunk), '=======', ...newSide(hunk), end]);
  const render = (file) => (file.after === null ? envelope([file]) : wrap(file.path, uniqueHunksOf(file).map(block)));
  return change.map(render).join('\n');
}

const nameAboveEachFence = (path, blocks) => blocks.map((block) => `${path}\n${fenced(block, 'text')}`).join('\n');
const nameInsideFence = (path, blocks) => fenced(`### ${path}\n${blocks.join('\n')}`);
const nameInTag = (path, blocks) =>
  `<replace_in_file>\n<path>${path}</path>\n<diff>\n${blocks.join('')}</diff>\n</replace_in_file>\n`;

/** Each takes a change and gives a patch. Those with absolute paths need a change that edits an existing file. */
export const PATCH_FORMS = {
  diff: (change) => diff(change),
  'fenced diff': (change) => fenced(diff(change), 'diff'),
  'tagged diff': (change) => `<patch>\n${diff(change)}</patch>\n`,
  'diff with glued tags': (change) => `<answer>${diff(change).slice(0, -1)}</answer>\n`,
  'tagged diff in a fence': (change) => fenced(`<diff>\n${diff(change)}</diff>\n`, 'xml'),
  'absolute paths': (change) => diff(change, '/home/dev/checkout/', '/home/dev/checkout/'),
  'absolute paths behind prefixes': (change) => diff(change, 'a/testbed/', 'b/testbed/'),
  envelope: (change) => envelope(change),
  'envelope in a shell command': (change) => fenced(`apply_patch <<'EOF'\n${envelope(change)}EOF\n`, 'sh'),
  'envelope with absolute paths': (change) => envelope(change, '/workspace/repo/'),
  'search and replace': (change) => searchReplace(change, nameAboveEachFence),
  'search and replace, named inside the fence': (change) => searchReplace(change, nameInsideFence),
  'search and replace in a tool call': (change) =>
    searchReplace(change, nameInTag, ['------- SEARCH', '+++++++ REPLACE']),
};

const DIRTY_SUBMODULE = asText([
  'diff --git a/third_party/dep b/third_party/dep',
  '--- a/third_party/dep',
  '+++ b/third_party/dep',
  '@@ -1 +1 @@',
  `-Subproject commit ${'5e'.repeat(20)}`,
  `+Subproject commit ${'5e'.repeat(20)}-dirty`,
]);

/** Each takes a patch and gives one that means the same. They are applied in this order. */
const PACKAGING = {
  'dirty submodule': (patch) => patch + DIRTY_SUBMODULE,
  'submodule summary': (patch) => `${patch}Submodule third_party/dep contains untracked content\n`,
  'prose before': (patch) => `The input is not checked. Here is the fix:\n\n${patch}`,
  'prose after': (patch) => `${patch}\nThis rejects the bad input.\n\n- Nothing else changes.\n`,
  reasoning: (patch) => `<think>\nA <patch> or a SEARCH block would do.\n</think>\n${patch}`,
  'no final newline': (patch) => patch.replace(/\n$/, ''),
  CRLF: (patch) => patch.replaceAll('\n', '\r\n'),
  'byte-order mark': (patch) => `\ufeff${patch}`,
};

/** A random form with random harmless packaging, for `renderPatch`. */
export const patchStyles = fc.record({
  form: fc.constantFrom(...Object.keys(PATCH_FORMS)),
  packaging: fc.subarray(Object.keys(PACKAGING)),
});

export function renderPatch(change, { form, packaging = [] }) {
  return packaging.reduce((patch, name) => PACKAGING[name](patch), PATCH_FORMS[form](change));
}
