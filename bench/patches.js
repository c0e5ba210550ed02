const MARKS = [
  // Code, so that no compiler cache has seen the file.
  [/\.c$/, '\ntypedef int timed;\n'],
  [/\.([cm]?js|go|rs)$/, '\n// timed\n'],
];

/** Two distinct patches for a case: a change that fixes nothing, and its fix. */
export function patchesOf({ spec, reference }) {
  const markFor = (path) => MARKS.find(([pattern]) => pattern.test(path))?.[1] ?? '';
  const filesOn = (side) =>
    Object.fromEntries(
      reference.changes.flatMap(({ path, [side]: file }) => (file ? [[path, file.content + markFor(path)]] : [])),
    );
  return [false, true].map((isFix) => ({ case: spec.id, isFix, files: filesOn(isFix ? 'after' : 'before') }));
}
