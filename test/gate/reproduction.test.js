import { expect, test } from 'vitest';
import { planReproduction } from '../../src/features/gate/reproduction.js';
import { filesOfReproduction } from '../../src/features/gate/reproduction-files.js';
import { changedTree } from '../../src/lib/diff/folder-tree.js';
import { statesOf, treeOf } from '../diff/support.js';
import { workspace } from '../support/workspace.js';

const NAMES = 'index.js cli.js show.js show.py show.sh sub/show.js input.bin repro.c tool.c Makefile'.split(' ');
const base = treeOf({
  ...Object.fromEntries(NAMES.map((name) => [name, 'base'])),
  'my show.js': 'base',
  'my input.bin': 'base',
  'package.json': JSON.stringify({ bin: { cli: './cli.js' }, scripts: { show: 'node show.js && npm run show' } }),
});

test.each([
  ['node show.js index.js', ['show.js']],
  ['node show', ['show.js']],
  ['A=1 timeout 5 node --no-warnings -r ./index.js "./show.js"', ['show.js']],
  ['sh -c "python3 show.py" && bash -e show.sh', ['show.py', 'show.sh']],
  ['python3 -W error show.py && "./show.sh"', ['show.py', 'show.sh']],
  ['node absent.js show.js', []],
  ['node index.js', []],
  ['! ./show.sh', ['show.sh']],
  ['cd sub && node show.js', ['sub/show.js']],
  ['npm run show', ['show.js']],
  ['node cli.js <input.bin', ['input.bin']],
  ['make -f Makefile && ./tool && ./repro', ['repro.c']],
  [`node -e "require('./index.js').run()"`, []],
  ['grep -q safe index.js', []],
  ['node "my show.js" < "my input.bin"', ['my show.js', 'my input.bin']],
  ['GREETING="hello there" node show.js', ['show.js']],
  ['echo "a; ./show.sh"', []],
  ['node index.js # not input.bin', []],
  ['(cd sub && true); node show.js', ['show.js']],
  ['eval "node show.js"', ['show.js']],
  ['sh <<EOF\nnode show.js\nEOF', ['show.js']],
  ['$(which node) "$PWD/show.js"', ['show.js']],
  ['for file in input.bin; do node cli.js "$file"; done', ['input.bin']],
  ['node -e "fs.readFileSync(\\"input.bin\\"); require(\'./repro\')"', ['input.bin', 'repro.c']],
  ['node show.js "unclosed', ['show.js']],
  ['true\n) fi\nnode show.js', ['show.js']],
])('the files of `%s` are %j', (command, files) => expect(filesOfReproduction(command, base, [])).toEqual(files));

test('the settings can say that a started script is the code under test', () => {
  expect(filesOfReproduction('node show.js', base, ['!show.js'])).toEqual([]);
});

const user = workspace();
user.write({ 'mine.js': 'local', 'checked-out.js': 'branch' });

test.each([
  ['show.js', 'base', ['edits-reproduction'], /without the branch's changes to show.js/],
  ['mine.js', 'local', [], /^$/],
  ['theirs.js', 'branch', [], /comes from the branch/],
  ['checked-out.js', 'branch', [], /comes from the branch/],
])('of %s, which the branch writes, the %s copy runs', (path, content, flags, note) => {
  const changes = [{ path, before: base.read(path) ?? null, after: statesOf({ [path]: 'branch' }).get(path) }];
  const plan = { dir: '.', trees: { base, head: changedTree(base, changes) }, settings: { protect: [] } };
  const trial = planReproduction(plan, changes, { command: `node ${path}`, folder: user.path('.') });
  expect(trial.check.edits.map((edit) => [edit.path, String(edit.content)])).toEqual([[path, content]]);
  expect([trial.flags, trial.notes.join()]).toEqual([flags, expect.stringMatching(note)]);
});
