const MARKS = [
  // Code, so that no compiler cache has seen the file.
  [/\.c$/, (word) => `\ntypedef int ${word};\n`],
  [/\.([cm]?js|go|rs)$/, (word) => `\n// ${word}\n`],
  [/\.py$/, (word) => `\n# ${word}\n`],
];

/** Two distinct patches for a case: a change that fixes nothing, and its fix. Another word gives two others. */
export function patchesWith(word, { spec, reference }) {
  const markFor = (path) => MARKS.find(([pattern]) => pattern.test(path))?.[1](word) ?? '';
  const filesOn = (side) =>
    Object.fromEntries(
      reference.changes.flatMap(({ path, [side]: file }) => (file ? [[path, file.content + markFor(path)]] : [])),
    );
  return [false, true].map((isFix) => ({ case: spec.id, isFix, files: filesOn(isFix ? 'after' : 'before') }));
}

export const patchesOf = (prepared) => patchesWith('timed', prepared);
