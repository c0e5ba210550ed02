import { spawn, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { stringify } from 'yaml';
import { removeTree } from '../../src/lib/files.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

/** `npm run test:all` adds the tests that would take CI past its 30 minutes on two cores. */
export const RUNS_SLOW_TESTS = process.env.PATCHASSAY_SLOW_TESTS === '1';

/** Tests that want a toolchain from conda-forge, or from a mirror of their own, say so. */
const NO_CONDA_FORGE = { MAMBA_OFFLINE: 'true', CONDA_OFFLINE: 'true' };

const OTHER_USER = 61_000;
// Only root can be someone else, and only where that user can read Node and this checkout.
const canSwitchUser =
  process.getuid() === 0 &&
  spawnSync(process.execPath, [CLI, '--version'], { uid: OTHER_USER, gid: OTHER_USER, cwd: '/' }).status === 0;

/** The ways in which the sandbox runs, for `workspace(mode)`. */
export const MODES = [
  { name: 'as this user' },
  ...(canSwitchUser ? [{ name: 'as an ordinary user', uid: OTHER_USER }] : []),
].flatMap((mode) => [mode, { ...mode, name: `${mode.name}, without overlays`, env: { PATCHASSAY_OVERLAY: '0' } }]);

const folders = [];
afterAll(() => Promise.all(folders.splice(0).map(removeTree)));

/** A text that starts with `#!` becomes an executable file. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
    if (String(content).startsWith('#!')) chmodSync(join(root, path), 0o755);
  }
}

/** A user's folder with a cache of its own, in which the built command line runs. Removed after the test file. */
export function workspace(mode = {}) {
  const root = mkdtempSync(join(tmpdir(), 'patchassay-test-'));
  folders.push(root);
  if (mode.uid) chownSync(root, mode.uid, mode.uid);
  const path = (...parts) => join(root, ...parts);

  const start = (args, { env, ...options } = {}) => {
    const child = spawn(mode.node ?? process.execPath, [mode.cli ?? CLI, ...args], {
      cwd: root,
      uid: mode.uid,
      gid: mode.uid,
      env: { ...process.env, PATCHASSAY_CACHE: path('cache'), ...NO_CONDA_FORGE, ...mode.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      ...options,
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (status) => {
        const lines = args.includes('--json') ? output.stdout.split('\n').filter(Boolean) : [];
        resolve({ status, ...output, rows: lines.map((line) => JSON.parse(line)) });
      });
    });
    return { child, output, ended };
  };
  const cli = (args, options) => start(args, options).ended;
  const write = (files) => writeFiles(root, files);

  return {
    root,
    path,
    write,
    start,
    cli,
    /** `spec` becomes suite/ID/case.yaml, and `files` go beside it. */
    addCase({ spec, files }) {
      writeFiles(path('suite', spec.id), { ...files, 'case.yaml': stringify({ version: 1, ...spec }) });
    },
    /** Runs the suite on prediction rows, and resolves to `{ status, stdout, stderr, rows }`. */
    run(rows, flags = [], options = undefined) {
      write({ 'predictions.jsonl': rows.map((row) => `${JSON.stringify(row)}\n`).join('') });
      return cli(['run', 'suite', 'predictions.jsonl', '--json', ...flags], options);
    },
  };
}
