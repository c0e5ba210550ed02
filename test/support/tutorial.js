import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLI, ROOT } from './workspace.js';

/**
 * The commands of docs/tutorial.md, each with the output that the page shows for it. A `console` block is one command
 * after `$ `, and then its output. An `sh` block is a script that prints nothing.
 */
export function readTutorial() {
  const page = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8');
  return [...page.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, kind, text]) => {
    if (kind === 'sh') return { command: text, shown: '' };
    const [first, ...output] = text.split('\n');
    if (kind !== 'console' || !first.startsWith('$ '))
      throw new Error(`The tutorial has a block that cannot run: ${first}`);
    return { command: first.slice('$ '.length), shown: output.join('\n') };
  });
}

/** Runs the commands in order in a workspace, as a reader would after `npm link`. */
export function runTutorial(user, steps) {
  cpSync(join(ROOT, 'examples'), user.path('examples'), { recursive: true });
  user.write({ 'bin/patchassay': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` });
  const env = {
    ...process.env,
    PATH: `${user.path('bin')}${delimiter}${process.env.PATH}`,
    PATCHASSAY_CACHE: user.path('cache'),
  };
  return steps.map(({ command }) => spawnSync('sh', ['-ec', command], { cwd: user.root, env, encoding: 'utf8' }));
}

/** Matches the whole of an output. On a line of its own `…` stands for any lines, and elsewhere for part of a line. */
export function patternOfOutput(shown) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const lines = shown.split('\n').slice(0, -1);
  const patterns = lines.map((line) => (line === '…' ? '(?:.*\\n)*' : `${literal(line).replaceAll('…', '.*')}\\n`));
  return new RegExp(`^${patterns.join('')}$`);
}
