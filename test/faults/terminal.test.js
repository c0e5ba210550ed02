import { spawnSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { quote } from '../../src/lib/shell.js';
import { findProgram } from '../../src/platform/host/programs.js';
import { FIX, textCase } from '../support/cases.js';
import { CLI, workspace } from '../support/workspace.js';

const CODES = '\u001b]0;title\u0007\u009b2J\u001b[8m';
const SHOWN = String.raw`\u001b]0;title\u0007\u009b2J`;
const SYSTEM = `a${CODES}`;

describe.skipIf(!findProgram('script'))("control characters in users' text", () => {
  const user = workspace();

  beforeAll(async () => {
    user.addCase(textCase({ regression: undefined, developer: undefined }));
    await user.run([{ case: 'TEXT-1', system: SYSTEM, patch: FIX }]);
  });

  function onTerminal(args) {
    const command = [process.execPath, CLI, ...args].map(quote).join(' ');
    const env = { PATH: process.env.PATH, TERM: 'xterm-256color', PATCHASSAY_CACHE: user.path(`cache${CODES}`) };
    return spawnSync('script', ['-qec', command, '/dev/null'], { cwd: user.root, env, encoding: 'utf8' }).stdout;
  }

  test.each([
    ['a table on standard output', ['report', '--results-csv', '-']],
    ['a table in a file that is the terminal', ['report', '--csv', '/dev/tty']],
    ['a path', ['cache']],
    ["the option parser's own error", ['report', `--${CODES}`]],
  ])('are shown and not obeyed: %s', (_what, args) => {
    const screen = onTerminal(args);
    expect(screen).toContain(SHOWN);
    expect(screen.replaceAll('\r\n', '')).not.toMatch(/\p{Cc}/u);
  });

  test('leave our own colours alone', () => {
    const screen = onTerminal(['show', 'TEXT-1', SYSTEM]);
    expect(screen).toContain(`\u001b[32mcorrect    \u001b[0m  TEXT-1            a${SHOWN}`);
  });

  test('stay in data that goes to a pipe', async () => {
    expect((await user.cli(['report', '--csv', '-'])).stdout).toContain(SYSTEM);
  });
});
