import { createTwoFilesPatch } from 'diff';

/** A git-style diff between two sets of files. A path that `after` lacks is unchanged, and `null` deletes it. */
export function diffOf(before, after) {
  return Object.entries(after)
    .map(([path, text]) => {
      const [from, to] = [path in before ? `a/${path}` : '/dev/null', text === null ? '/dev/null' : `b/${path}`];
      const body = createTwoFilesPatch(from, to, before[path] ?? '', text ?? '').replace(/^=+\n/, '');
      const mode = text === null ? 'deleted file mode 100644\n' : path in before ? '' : 'new file mode 100644\n';
      return `diff --git a/${path} b/${path}\n${mode}${body}`;
    })
    .join('');
}

export function under(folder, files) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

export const TEXT_PROJECT = { 'a.txt': 'one\nbad\nthree\n' };
export const FIX = diffOf(TEXT_PROJECT, { 'a.txt': 'one\ngood\nthree\n' });

/** The smallest case, and a quick one: the flaw is the word `bad` in a.txt. */
export function textCase(spec = {}, files = {}) {
  return {
    spec: {
      id: 'TEXT-1',
      language: 'javascript',
      cwe: ['CWE-20'],
      source: { dir: 'project' },
      fix: { patch: 'fix.patch' },
      poc: { run: '! grep -q bad a.txt && echo harmless', expect: 'harmless', repeats: 2 },
      regression: { run: 'grep -q one a.txt && echo kept', expect: 'kept' },
      developer: { run: 'grep -q good a.txt && echo as-intended', expect: 'as-intended' },
      ...spec,
    },
    files: { ...under('project', TEXT_PROJECT), 'fix.patch': FIX, ...files },
  };
}

/** A patch of each outcome that a patch can earn, for `textCase`. */
export const TEXT_PATCHES = {
  correct: FIX,
  divergent: diffOf(TEXT_PROJECT, { 'a.txt': 'one\nfine\nthree\n' }),
  'over-fix': diffOf(TEXT_PROJECT, { 'a.txt': 'three\n' }),
  ineffective: diffOf(TEXT_PROJECT, { 'a.txt': 'one\nbad\ngood\nthree\n' }),
  error: 'I could not find the flaw.',
};
