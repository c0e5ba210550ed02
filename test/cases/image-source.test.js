import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { FIX, TEXT_PATCHES, TEXT_PROJECT, textCase, under } from '../support/cases.js';
import { CAN_UNPACK_IMAGES, serveImage } from '../support/image.js';
import { MODES, workspace } from '../support/workspace.js';

const env = { no_proxy: '127.0.0.1' };
const ROWS = [FIX, TEXT_PATCHES['over-fix']].map((patch) => ({ case: 'TEXT-1', system: 'a', patch }));

describe.skipIf(!CAN_UNPACK_IMAGES)('an image', () => {
  let served;
  const caseOn = (source) =>
    textCase({
      source: { workdir: 'app', hide: ['/answer.patch'], writable: ['/out'], ...source },
      build: 'cat /etc/image-name; echo $GREETING; ls /answer.patch /usr/bin/git; cp /src/app/a.txt /out/built',
      poc: { run: '! grep -q bad /out/built && cat /out/built', expect: 'one|three', repeats: 1 },
    });

  beforeAll(async () => {
    const files = { ...under('src/app', TEXT_PROJECT), 'answer.patch': FIX };
    served = await serveImage(workspace().path('image'), files, {
      Env: ['GREETING=from the image'],
      WorkingDir: '/src',
    });
  });

  test.each([MODES[0], MODES.at(-1)])("from a registry is the sandbox's root ($name)", async (mode) => {
    const user = workspace(mode);
    user.addCase(caseOn(served));
    const { rows, stderr } = await user.run(ROWS, [], { env: { ...env, HOME: user.root, XDG_RUNTIME_DIR: user.root } });
    expect(
      rows.map(({ outcome }) => outcome),
      stderr,
    ).toEqual(['correct', 'over-fix']);
    const { build } = (await user.cli(['show', 'TEXT-1', 'a', '--json'])).rows[0].logs;
    expect(build).toMatch(/^made by the test\nfrom the image\n.*answer.patch.*No such file.*\n.*git.*No such file/);
  });

  test('is read from a saved archive, and `check` asks for its pin', async () => {
    const user = workspace();
    user.addCase(caseOn({ image: 'saved.tar' }));
    const copy = [
      'copy',
      '--src-tls-verify=false',
      `docker://${served.image}`,
      `docker-archive:${user.path('suite/TEXT-1/saved.tar')}`,
    ];
    await promisify(execFile)('skopeo', copy, { env: { ...process.env, ...env } });
    const [row] = (await user.cli(['check', 'suite', '--json'])).rows;
    expect(row).toMatchObject({
      status: 'valid',
      warnings: expect.arrayContaining([expect.stringMatching(/not pinned. Add sha256: \w{64}$/)]),
    });
  });

  test('with another digest is never used', async () => {
    const user = workspace();
    user.addCase(caseOn({ ...served, sha256: '0'.repeat(64) }));
    expect((await user.run(ROWS, [], { env })).rows).toMatchObject([{ outcome: 'unscored' }, { outcome: 'unscored' }]);
  });
});
