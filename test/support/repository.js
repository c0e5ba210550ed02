import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from './workspace.js';

const SETTINGS = [
  'user.name=test',
  'user.email=test@example.invalid',
  'protocol.file.allow=always',
  'commit.gpgsign=false',
];

/** A real git repository. `commit` writes files, removes those that are null, and returns the commit's hash. */
export function repository(folder) {
  mkdirSync(folder, { recursive: true });
  const git = (...args) =>
    execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: folder,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  git('init', '-q', '-b', 'main');
  const commit = (files) => {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) rmSync(join(folder, path));
      else writeFiles(folder, { [path]: text });
    }
    git('add', '-A');
    git('commit', '-qm', 'change', '--allow-empty');
    return git('rev-parse', 'HEAD');
  };
  return { folder, git, commit };
}
