// The packages that a case installs can fail to arrive, or be damaged afterwards. Neither is held against a patch.
import { readdirSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProgram } from '../../dist/platform/host/programs.js';
import { diffOf, under } from '../support/cases.js';
import { HAS_MAVEN, projectPom, serveMavenRepository } from '../support/maven-repository.js';
import {
  duringOutage,
  serveCrates,
  serveGoProxy,
  serveNpmPackage,
  servePythonIndex,
  sha256,
  wheel,
} from '../support/registries.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const PYTHON_RELEASE = { name: 'guard', version: '1.0', modules: { 'guard.py': 'state = "installed"\n' } };

async function serveAndLockNpmPackage(user) {
  const manifest = { name: 'guard', version: '1.0.0' };
  const env = await serveNpmPackage(user, { manifest, code: "exports.state = 'installed';\n" });
  const { versions } = await (await fetch(`${env.npm_config_registry}/guard`)).json();
  const needs = { name: 'case', dependencies: { guard: '1.0.0' } };
  const packages = { '': needs, 'node_modules/guard': { ...manifest, integrity: versions['1.0.0'].dist.integrity } };
  const lock = { lockfileVersion: 3, packages };
  user.write(
    under('suite/A/locks', { 'package.json': JSON.stringify(needs), 'package-lock.json': JSON.stringify(lock) }),
  );
  return env;
}

/** `run` prints "installed" from the package's file that `installed` matches. */
const MANAGERS = {
  npm: {
    runs: findProgram('npm'),
    spec: { language: 'javascript', dependencies: { npm: 'locks' } },
    serve: serveAndLockNpmPackage,
    run: 'node -p "require(\'guard\').state"',
    installed: /guard\/index\.js$/,
  },
  pip: {
    runs: findProgram('python3'),
    spec: { language: 'python', dependencies: { pypi: 'locks' } },
    files: { 'locks/requirements.txt': `guard==1.0 --hash=sha256:${sha256(wheel(PYTHON_RELEASE))}\n` },
    serve: () => servePythonIndex([PYTHON_RELEASE]),
    run: 'python3 -c "import guard; print(guard.state)"',
    installed: /\/guard\.py$/,
  },
  Go: {
    runs: findProgram('go'),
    spec: { language: 'go' },
    files: under('project', {
      'go.mod': 'module example.test/app\n\ngo 1.18\n\nrequire example.test/guard v1.0.0\n',
      'a.go': 'package app\n\nimport _ "example.test/guard"\n',
    }),
    serve: () =>
      serveGoProxy([{ name: 'example.test/guard', version: 'v1.0.0', code: '// It is installed.\npackage guard\n' }]),
    run: "go list -deps -f '{{.Doc}}'",
    installed: /guard@v1\.0\.0\/a\.go$/,
  },
  Cargo: {
    runs: findProgram('cargo'),
    spec: { language: 'rust', build: 'cargo build' },
    files: under('project', {
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nguard = "1"\n',
      'src/main.rs': 'fn main() {\n    println!("{}", guard::STATE);\n}\n',
    }),
    serve: (user) =>
      serveCrates(user, [{ name: 'guard', version: '1.0.0', code: 'pub const STATE: &str = "installed";\n' }]),
    run: 'cargo run',
    installed: /guard\/src\/lib\.rs$/,
  },
  Maven: {
    runs: HAS_MAVEN,
    spec: { language: 'java', build: 'mvn -B -o -q compile' },
    files: { 'project/pom.xml': projectPom('test.example:app:1.0', ['test.example:guard:1.0']) },
    serve: (user) =>
      serveMavenRepository(user, [
        {
          coordinates: 'test.example:guard:1.0',
          sources: {
            'Guard.java': 'class Guard { public static void main(String[] words) { System.out.print("installed"); } }',
          },
        },
      ]),
    run: "java -cp 'target/dependency/*' Guard",
    installed: /guard-1\.0\.jar$/,
  },
};

const setting = (state) => diffOf({ state: 'open\n' }, { state: `${state}\n` });

for (const [manager, { runs, spec, files, serve, run, installed }] of Object.entries(MANAGERS)) {
  test.runIf(RUNS_SLOW_TESTS && runs)(
    `${manager}: a good patch outlasts a failed download and a damaged package`,
    async () => {
      const user = workspace();
      const poc = { run: `grep -q safe state && ${run}`, expect: 'installed', repeats: 1 };
      user.addCase({
        spec: { id: 'A', source: { dir: 'project' }, fix: { patch: 'fix.patch' }, poc, ...spec },
        files: { ...files, 'project/state': 'open\n', 'fix.patch': setting('safe') },
      });
      const env = await serve(user);
      const grade = (state) => user.run([{ case: 'A', patch: setting(state) }], [], { env });

      const unfetched = await duringOutage(() => grade('safe now'));
      expect(unfetched).toMatchObject({ status: 3, rows: [{ outcome: 'unscored', reason: 'fetch-failed' }] });
      expect((await grade('safe now')).rows).toMatchObject([{ outcome: 'correct' }]);

      const prepared = readdirSync(user.path('cache/projects'), { recursive: true });
      const damaged = prepared.find((path) => installed.test(path));
      truncateSync(user.path('cache/projects', damaged));
      expect((await grade('safe again')).rows).toMatchObject([{ outcome: 'correct', cached: false }]);
    },
  );
}
