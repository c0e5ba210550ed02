// Real compilers and runners on diffs that carry what those tools left in their authors' copies.
import { describe } from 'vitest';
import { diffOf } from '../support/cases.js';
import { COMPILED } from '../support/compiled-projects.js';
import { binaryStubs, LEFTOVERS } from '../support/leftovers.js';
import { judge, verdict } from '../support/projects.js';

const CORRECT = { outcome: 'correct' };
const UNFIXED = verdict('ineffective', 'poc-failed');
const BROKEN = verdict('over-fix', 'regression-failed');

for (const { language, runs, theCase, base, file, generator, patch, edit, good, bad } of Object.values(COMPILED)) {
  const { generated, built, elsewhere, binaries } = LEFTOVERS[language];
  const stubs = binaryStubs(binaries);
  const example = `examples/demo.${file.split('.').at(-1)}`;
  const upstream = { ...base, 'CHANGELOG.md': '# Changes\n', [example]: '// Tries a name.\n' };
  const unshipped = { 'CHANGELOG.md': '# Changes\nLong names are refused.\n', [example]: '// Tries a long name.\n' };

  describe.runIf(runs)(language, () => {
    judge('a diff', theCase, {
      'holds a good fix and stale outputs': [patch(good, generated(1), built) + stubs, CORRECT],
      "holds a bad fix and a good one's outputs": [patch(bad, generated(8), built) + stubs, UNFIXED],
      'holds a good fix and the outputs of another command': [patch(good, elsewhere), CORRECT],
      'holds a bad fix and the same': [patch(bad, elsewhere), UNFIXED],
      'fixes what a file is generated from': [patch({ 'limit.txt': '8\n' }), CORRECT],
      'does so, and brings the generated file': [patch({ 'limit.txt': '8\n' }, generated(8)), CORRECT],
      'holds a good fix, and spoils what a file is generated from': [patch(good, { 'limit.txt': '1\n' }), BROKEN],
      'fixes the generator': [patch(edit(generator, ' - 0', ' - 90')), CORRECT],
      'holds a good fix, and spoils the generator': [patch(good, edit(generator, ' - 0', ' - 98')), BROKEN],
      'edits files that are not shipped': [
        diffOf(upstream, { ...good, ...unshipped }),
        { ...CORRECT, repairs: ['dropped-unshipped-file'] },
      ],
    });
  });
}
