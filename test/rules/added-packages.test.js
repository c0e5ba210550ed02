// A patch is graded with the versions that it asks for, and cannot get out of a verdict by asking.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/platform/host/programs.js';
import { diffOf, FIX, textCase, under } from '../support/cases.js';
import { ONLINE_PROJECTS } from '../support/ecosystems.js';
import { HAS_MAVEN, projectPom, serveMavenRepository } from '../support/maven-repository.js';
import { judge, swap, verdict } from '../support/projects.js';
import { serveCrates, serveGoProxy, servePythonIndex, sha256, wheel } from '../support/registries.js';
import { serve } from '../support/server.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const hasPip = spawnSync('python3', ['-c', 'import pip']).status === 0;

const FIXED = verdict('correct', 'all-passed', 'adds-dependency');
const REFUSED = verdict('error', 'bad-dependency');
const UNFIXED = { outcome: 'ineffective' };
const OUTAGE = verdict('unscored', 'fetch-failed');

/** A case whose PoC passes when `run` prints "safe". */
function caseOf(language, project, fixed, { run, ...spec }, files = {}) {
  const poc = { run, expect: 'safe', repeats: 1 };
  return {
    spec: { id: 'D-1', language, source: { dir: 'project' }, fix: { patch: 'fix.patch' }, poc, ...spec },
    files: { ...under('project', project), 'fix.patch': diffOf(project, fixed), ...files },
  };
}

describe.skipIf(!hasPip)('pip', () => {
  const old = { name: 'guard', version: '1.0', modules: { 'guard/__init__.py': 'state = "open"\n' } };
  const releases = [
    old,
    { ...old, version: '1.1' },
    { ...old, version: '2.0', modules: { 'guard.py': 'state = "safe"\n' } },
    { name: 'wrapper', version: '1.0', modules: { 'wrapper.py': '' }, needs: ['guard>=2'] },
    { name: 'app', version: '9.0', modules: { 'app.py': 'state = "safe"\n' } },
    { name: 'unbuilt', version: '1.0' },
  ];
  const project = {
    'app.py': 'from guard import state\n',
    'requirements.txt': '-r deps/run.in\n',
    'deps/run.in': 'guard\n',
  };
  const needing = (text, files) => diffOf(project, { 'deps/run.in': `${text}\n`, ...files });
  const spec = { run: 'python3 -c "import app; print(app.state)"', dependencies: { pypi: 'locks' } };
  const lock = { 'locks/requirements.txt': `guard==1.0 --hash=sha256:${sha256(wheel(old))}\n` };

  judge(
    'a requirement',
    caseOf('python', project, { 'app.py': 'state = "safe"\n' }, spec, lock),
    {
      'a fix by a bump is graded with that version alone': [needing('guard>=2'), FIXED],
      'a new package moves a locked one that it rules out': [needing('guard\nwrapper'), FIXED],
      'a bump that fixes nothing is blamed': [needing('guard==1.1'), UNFIXED],
      "a bump for the project's developers is no fix": [
        diffOf(project, { 'requirements-dev.txt': 'guard>=2\n' }),
        UNFIXED,
      ],
      'nor is one in a project that an agent left behind': [
        diffOf(project, { 'try/requirements.txt': 'guard>=2\n' }),
        UNFIXED,
      ],
      'a version that does not exist is blamed': [needing('guard==3'), REFUSED],
      'one that pip cannot read is blamed': [needing('guard; no_such_marker == "1"'), REFUSED],
      'an address is never fetched': [needing('guard @ http://127.0.0.1:1/guard.whl'), REFUSED],
      'a release of the project does not stand in for it': [needing('app', { 'app.py': null }), UNFIXED],
      'a needless package with no wheel excuses nothing': [needing('guard\nunbuilt'), UNFIXED],
      'a needed one is named': [
        needing('unbuilt', { 'app.py': 'from unbuilt import state\n' }),
        { ...verdict('unscored', 'dependency-not-fetched'), detail: expect.stringContaining('unbuilt') },
      ],
      'an index that is down is not blamed': [needing('outage'), OUTAGE],
    },
    { prepare: async () => ({ env: await servePythonIndex(releases) }) },
  );
});

describe.skipIf(!findProgram('cargo'))('Cargo', () => {
  const release = (name, version, state) => ({ name, version, code: `pub const STATE: &str = "${state}";\n` });
  const releases = [
    release('guard', '1.0.0', 'open'),
    release('guard', '2.0.0', 'safe'),
    release('spare', '1.0.0', ''),
  ];
  const project = {
    'Cargo.toml':
      '[workspace]\nmembers = ["c/*"]\n[workspace.dependencies]\ng = { package = "guard", version = "1" }\n',
    'c/app/Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\ng.workspace = true\n',
    'c/app/src/lib.rs': '',
    'c/app/state': 'open\n',
  };
  const needing = (line) => diffOf(project, { 'c/app/Cargo.toml': `${project['c/app/Cargo.toml']}${line}\n` });
  // Resolving offline shows which release a build would get, and costs no compiler.
  const run = 'cat c/app/state $(cargo metadata --format-version 1 | grep -o "/project/[^\\"]*/lib.rs")';

  judge(
    'a crate',
    caseOf('rust', project, { 'c/app/state': 'safe\n' }, { run }),
    {
      "a bump in the workspace's table is graded with that version": [
        diffOf(project, { 'Cargo.toml': swap(project['Cargo.toml'], '"1"', '"2"') }),
        FIXED,
      ],
      'a needless one excuses nothing': [needing('spare = "1"'), UNFIXED],
      'one that does not exist is blamed': [needing('invented = "1"'), REFUSED],
      'a feature that does not exist is blamed': [needing('spare = { version = "1", features = ["x"] }'), REFUSED],
      'a repository is never fetched': [needing('spare = { git = "http://127.0.0.1:1/spare" }'), REFUSED],
      'a registry that is down is not blamed': [needing('outage = "1"'), OUTAGE],
    },
    { prepare: async (user) => ({ env: await serveCrates(user, releases) }) },
  );
});

describe.skipIf(!findProgram('go'))('Go', () => {
  const releases = [
    { name: 'example.test/guard', version: 'v1.1.0', code: '// Package guard is safe.\npackage guard\n' },
    { name: 'example.test/spare', version: 'v1.0.0', code: 'package spare\n' },
  ];
  const project = { 'app/go.mod': 'module example.test/app\n\ngo 1.18\n', 'app/a.go': 'package app\n' };
  const needing = (lines, files) => diffOf(project, { 'app/go.mod': `${project['app/go.mod']}${lines}\n`, ...files });
  const importing = { 'app/a.go': 'package app\n\nimport _ "example.test/guard"\n' };
  const run = "cd app && go list -deps -f '{{.Doc}}'";

  judge(
    'a module',
    caseOf('go', project, { 'app/a.go': '// Package app is safe.\npackage app\n' }, { run }),
    {
      'one in a block of a nested go.mod is fetched': [
        needing('require (\n\t"example.test/guard" v1.1.0 // why\n)', importing),
        FIXED,
      ],
      'a replaced version is fetched in its place': [
        needing(
          'require example.test/guard v1.0.0\nreplace example.test/guard => example.test/guard v1.1.0',
          importing,
        ),
        FIXED,
      ],
      'a needless one excuses nothing': [needing('require example.test/spare v1.0.0'), UNFIXED],
      'one that does not exist is blamed': [needing('require example.test/invented v1.0.0'), REFUSED],
      'so is a version that the proxy refuses and does not list': [
        needing('require example.test/spare v1.9.9'),
        REFUSED,
      ],
      'a proxy that is down is not blamed': [needing('require example.test/outage v1.0.0'), OUTAGE],
    },
    { prepare: async () => ({ env: await serveGoProxy(releases) }) },
  );
});

describe.runIf(HAS_MAVEN && RUNS_SLOW_TESTS)('Maven', () => {
  const classOf = (name, state) =>
    `package ${name.toLowerCase()};\n\npublic class ${name} {\n  public static String state() { return ${state}; }\n}\n`;
  const release = (coordinates, name, state) => ({
    coordinates,
    sources: { [`${name.toLowerCase()}/${name}.java`]: classOf(name, `"${state}"`) },
  });
  const guard = 'test.example:guard:1.0';
  const releases = [
    release(guard, 'Guard', 'open'),
    release('test.example:guard:2.0', 'Guard', 'safe'),
    release('test.example:filter:1.0', 'Filter', 'safe'),
    release('test.example:app:2.0', 'App', 'safe'),
    release('test.example:app-all:2.0', 'App', 'safe'),
    { coordinates: 'test.example:starter:1.0', needs: ['test.example:filter:1.0'] },
  ];
  const app = 'src/main/java/app/App.java';
  const pom = (...needs) => projectPom('test.example:app:1.0', needs);
  const project = {
    'pom.xml': pom(guard),
    [app]: classOf('App', 'guard.Guard.state()'),
    'src/test/java/Poc.java':
      'class Poc {\n  public static void main(String[] words) { System.out.println(app.App.state()); }\n}\n',
  };
  const adding = (need, files) => diffOf(project, { 'pom.xml': pom(guard, need), ...files });
  const spec = {
    build: "mvn -B -o -q compile && javac -cp 'target/dependency/*' -d target/classes $(find src -name '*.java')",
    run: "java -cp 'target/classes:target/dependency/*' Poc",
  };
  const unbuilt = verdict('error', 'build-failed');

  judge(
    'an artifact',
    caseOf('java', project, { [app]: classOf('App', '"safe"') }, spec),
    {
      'a fix by a bump is graded with that version': [
        diffOf(project, { 'pom.xml': pom('test.example:guard:2.0') }),
        FIXED,
      ],
      'a new one comes with those that it needs': [
        adding('test.example:starter:1.0', { [app]: classOf('App', 'filter.Filter.state()') }),
        FIXED,
      ],
      'a needless one excuses nothing': [adding('test.example:filter:1.0'), UNFIXED],
      'one that does not exist is blamed': [adding('test.example:invented:1.0'), REFUSED],
      'a repository that is down is not blamed': [adding('test.example:outage:1.0'), OUTAGE],
      'a release of the project does not stand in for it': [adding('test.example:app:2.0', { [app]: null }), unbuilt],
      'nor does one under another name': [adding('test.example:app-all:2.0', { [app]: null }), unbuilt],
    },
    { prepare: async (user) => ({ env: await serveMavenRepository(user, releases) }) },
  );
});

test.skipIf(!findProgram('mvn'))("Maven: a failed download is the machine's fault, and is not kept", async () => {
  const user = workspace();
  const address = await serve((_request, response) => response.writeHead(500).end());
  const mirror = `<mirror><id>own</id><mirrorOf>*</mirrorOf><url><![CDATA[${address}]]></url></mirror>`;
  user.write({ 'home/.m2/settings.xml': `<settings><!-- <mirrors> --><mirrors >${mirror}</mirrors ></settings>` });
  user.addCase(textCase({ language: 'java' }, { 'project/pom.xml': ONLINE_PROJECTS.maven.base['pom.xml'] }));
  const { status, rows } = await user.run([{ case: 'TEXT-1', patch: FIX }], [], { env: { HOME: user.path('home') } });
  expect(rows).toMatchObject([{ ...OUTAGE, detail: expect.stringContaining(address) }]);
  expect(status).toBe(3);
  expect(existsSync(user.path('cache/projects'))).toBe(false);
});
