// An image has packages of its own, and a patch's are laid over them.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/platform/host/programs.js';
import { diffOf, under } from '../support/cases.js';
import { CAN_UNPACK_IMAGES, serveImage } from '../support/image.js';
import { findMavenHome, HAS_MAVEN, projectPom, serveMavenRepository } from '../support/maven-repository.js';
import { serveCrates, serveGoProxy, servePythonIndex } from '../support/registries.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const PYTHON = '/usr/bin/python3';
const canRun = RUNS_SLOW_TESTS && CAN_UNPACK_IMAGES && existsSync(PYTHON) && findProgram('go') && findProgram('rustup');

const outputOf = (program, ...args) => String(execFileSync(program, args)).trim();

const CASES = {
  python: {
    files: { 'requirements.txt': 'guard\n' },
    bump: { 'requirements.txt': 'guard>=2\n' },
    run: 'python3 -c "import guard; print(guard.state)"',
  },
  go: {
    files: { 'go.mod': 'module example.test/app\n\ngo 1.18\n' },
    bump: { 'go.mod': 'module example.test/app\n\ngo 1.18\n\nrequire example.test/guard v1.1.0\n' },
    run: "go list -f '{{.Doc}}' example.test/guard",
  },
  rust: {
    files: { 'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n', 'src/lib.rs': '' },
    bump: { 'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nguard = "2"\n' },
    run: 'cat $(cargo metadata --format-version 1 | grep -o "/project/[^\\"]*/lib.rs")',
  },
};

function copyTools(root) {
  const copy = (from, to = from) => cpSync(realpathSync(from), join(root, to), { recursive: true });
  const rust = ['cargo', 'rustc'].map((name) => [name, outputOf('rustup', 'which', name)]);
  for (const [name, program] of [['python3', PYTHON], ...rust]) {
    copy(program, `/usr/bin/${name}`);
    for (const library of outputOf('ldd', program).match(/\/\S+/g))
      copy(library, library.includes('/../') ? `/usr/lib/${library.split('/').at(-1)}` : library);
  }
  copy(outputOf(PYTHON, '-c', 'import os; print(os.path.dirname(os.__file__))'));
  copy(join(outputOf('go', 'env', 'GOROOT'), 'bin/go'), '/usr/bin/go');
}

test.skipIf(!canRun)(
  'a patch for an image case is graded with the packages that it asks for',
  async () => {
    const user = workspace();
    copyTools(user.path('image'));
    const projects = Object.entries(CASES).map(([id, { files }]) => under(id, { ...files, state: 'open\n' }));
    const installed = {
      'site/guard.py': 'state = "open"\n',
      'site/guard-1.0.dist-info/METADATA': '',
      'goroot/src/x': '',
    };
    const image = await serveImage(user.path('image'), Object.assign(installed, ...projects), {
      Env: ['PYTHONPATH=/site', 'GOROOT=/goroot', 'LD_LIBRARY_PATH=/usr/lib'],
    });
    for (const [id, { run }] of Object.entries(CASES)) {
      const poc = { run: `cat state; ${run}; true`, expect: 'safe', repeats: 1 };
      user.addCase({
        spec: { id, language: id, source: { ...image, workdir: `/${id}` }, fix: { patch: 'fix.patch' }, poc },
        files: { 'fix.patch': diffOf({ state: 'open\n' }, { state: 'safe\n' }) },
      });
    }
    const env = {
      ...(await servePythonIndex([{ name: 'guard', version: '2.0', modules: { 'guard.py': 'state = "safe"\n' } }])),
      ...(await serveGoProxy([
        { name: 'example.test/guard', version: 'v1.1.0', code: '// It is safe.\npackage guard\n' },
      ])),
      ...(await serveCrates(user, [{ name: 'guard', version: '2.0.0', code: '// safe\n' }])),
      XDG_RUNTIME_DIR: user.root,
    };
    const patches = Object.entries(CASES).map(([id, { files, bump }]) => ({ case: id, patch: diffOf(files, bump) }));
    const { rows, stderr } = await user.run(patches, [], { env });
    expect(
      rows.map(({ outcome, detail }) => outcome === 'correct' || detail),
      stderr,
    ).toEqual([true, true, true]);
  },
  600_000,
);

function copyMaven(root) {
  const java = join(realpathSync(findProgram('javac')), '../..');
  mkdirSync(join(root, 'opt/java'), { recursive: true });
  // Distributions link their parts from elsewhere, and some of those links lead nowhere.
  spawnSync('cp', ['-RL', ...['bin', 'conf', 'lib'].map((name) => join(java, name)), join(root, 'opt/java')]);
  spawnSync('cp', ['-RL', findMavenHome(), join(root, 'opt/maven')]);
  const copy = (path) => cpSync(realpathSync(path), join(root, path));
  const tools = ['dirname', 'uname', 'expr', 'tr'].map((name) => findProgram(name, '/usr/bin'));
  const libraries = outputOf('ldd', ...tools, join(java, 'bin/java'), join(java, 'lib/server/libjvm.so'));
  const ofSystem = libraries.match(/(?<==> )\/\S+/g).filter((path) => !path.startsWith(java));
  for (const path of [...tools, ...ofSystem]) copy(path);
}

test.runIf(RUNS_SLOW_TESTS && CAN_UNPACK_IMAGES && HAS_MAVEN)(
  'a patch for an image case is graded with the Maven artifacts that it asks for',
  async () => {
    const user = workspace();
    copyMaven(user.path('image'));
    const pom = (...needs) => ({ 'pom.xml': projectPom('test.example:app:1.0', needs) });
    const files = { ...under('app', { ...pom(), state: 'open\n' }), 'repository/org/apache/maven/installed': '' };
    const image = await serveImage(user.path('image'), files, {
      Env: [
        'JAVA_HOME=/opt/java',
        'LD_LIBRARY_PATH=/opt/java/lib',
        'MAVEN_OPTS=-Dmaven.repo.local=/repository',
        'PATH=/opt/maven/bin:/usr/bin',
      ],
    });
    const source = { ...image, workdir: '/app', writable: ['/repository'] };
    const poc = { run: 'cat state; mvn -B -o -q compile && ls target/dependency; true', expect: 'safe', repeats: 1 };
    user.addCase({
      spec: { id: 'java', language: 'java', source, fix: { patch: 'fix.patch' }, poc },
      files: { 'fix.patch': diffOf({ state: 'open\n' }, { state: 'safe\n' }) },
    });
    const names = ['test.example:safe:1.0', 'test.example:spare:1.0'];
    const releases = names.map((coordinates) => ({ coordinates }));
    const env = { ...(await serveMavenRepository(user, releases)), XDG_RUNTIME_DIR: user.root };
    const patches = names.map((name) => ({ case: 'java', patch: diffOf(pom(), pom(name)) }));

    const { rows, stderr } = await user.run(patches, [], { env });

    expect(rows, stderr).toMatchObject([{ outcome: 'correct' }, { outcome: 'ineffective' }]);
  },
  600_000,
);
