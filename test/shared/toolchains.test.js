// These install real toolchains from conda-forge.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { HAS_MICROMAMBA } from '../support/conda-channel.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const ONLINE = { MAMBA_OFFLINE: 'false', CONDA_OFFLINE: 'false' };
const SIX = 'six==1.17.0 --hash=sha256:4721f391ed90541fddacab5acf947aa0d3dc7d27b2e1e8eda2be8970586c3274\n';
const JAVA_8 = `class Limit { public static void main(String[] none) {
  System.out.println("limit " + javax.xml.bind.DatatypeConverter.printInt(99)); } }\n`;
const POM = `<project><modelVersion>4.0.0</modelVersion>
  <groupId>demo</groupId><artifactId>limit</artifactId><version>1</version></project>\n`;
const C = '#include <stdio.h>\nint main(void) { printf("limit %d\\n", 99); }\n';
const CMAKE = 'cmake_minimum_required(VERSION 3.28)\nproject(limit C)\nadd_executable(limit limit.c)\n';
const MESON = "project('limit', 'c')\nexecutable('limit', 'limit.c')\n";
const withSix = { spec: { dependencies: { pypi: 'deps' } }, files: { 'deps/requirements.txt': SIX } };

/** Each project prints its limit. The first file holds that number, and where it can, code for that version alone. */
const QUICK = [
  {
    toolchain: { java: '8' },
    language: 'java',
    project: { 'Limit.java': JAVA_8 },
    build: 'javac Limit.java',
    run: 'java -cp . Limit',
  },
  {
    toolchain: { python: '3.6' },
    language: 'python',
    project: { 'limit.py': 'import six\nasync = 99\nsix.print_("limit", async)\n' },
    run: 'python3 limit.py',
    ...withSix,
  },
];
const SLOW = [
  {
    toolchain: { python: '2.7' },
    language: 'python',
    project: { 'limit.py': 'import six\nprint "limit", 99\n' },
    run: 'python limit.py',
    ...withSix,
  },
  {
    toolchain: { java: '8', maven: '3.9' },
    language: 'java',
    project: { 'src/main/java/Limit.java': JAVA_8, 'pom.xml': POM },
    build: 'mvn -v | grep "Maven 3.9" && mvn -B -o -q compile',
    run: 'java -cp target/classes Limit',
  },
  {
    toolchain: { java: '21', gradle: '8' },
    language: 'java',
    project: { 'build.gradle': 'println "limit 99 on " + JavaVersion.current()\n' },
    build: 'gradle --offline --no-daemon -q help >printed',
    run: 'grep "on 21" printed',
  },
  {
    toolchain: { go: '1.20' },
    language: 'go',
    project: { 'main.go': 'package main\nfunc main() { println("limit", 99) }\n', 'go.mod': 'module limit\ngo 1.20\n' },
    build: 'go version | grep go1.20 && go build',
    run: './limit 2>&1',
  },
  {
    toolchain: { rust: '1.80' },
    language: 'rust',
    project: {
      'src/main.rs': 'fn main() { println!("limit {}", 99); }\n',
      'Cargo.toml': '[package]\nname = "limit"\nversion = "0.1.0"\n',
    },
    build: 'rustc -V | grep 1.80 && cargo build',
    run: 'cargo run -q',
  },
  {
    toolchain: { gcc: '13', cmake: '3.28' },
    language: 'c',
    project: { 'limit.c': C, 'CMakeLists.txt': CMAKE },
    build: 'cc -dumpversion | grep ^13 && cmake -DCMAKE_C_FLAGS=-fsanitize=address,undefined . && cmake --build .',
    run: './limit',
  },
  {
    toolchain: { clang: '18', meson: '1' },
    language: 'c',
    project: { 'limit.c': C, 'meson.build': MESON },
    build: 'CC=clang meson setup -Db_sanitize=address -Db_lundef=false out && ninja -C out',
    run: 'out/limit',
  },
];

describe.skipIf(!HAS_MICROMAMBA)('with conda-forge', () => {
  test.each([...QUICK, ...(RUNS_SLOW_TESTS ? SLOW : [])])('a case that pins $toolchain grades patches', async (one) => {
    const { toolchain, language, project, build, run } = one;
    const [[path, text]] = Object.entries(project);
    const withLimit = (limit) => diffOf(project, { [path]: text.replace('99', limit) });
    const poc = { run, expect: '^limit \\d\\b', repeats: 1 };
    const user = workspace({ env: ONLINE });
    user.addCase({
      spec: { id: 'OLD', language, toolchain, source: { dir: 'src' }, fix: { patch: 'fix' }, build, poc, ...one.spec },
      files: { ...under('src', project), fix: withLimit(8), ...one.files },
    });

    const { rows, stderr } = await user.run([7, 70].map((limit) => ({ case: 'OLD', patch: withLimit(limit) })));

    expect(
      rows.map(({ outcome }) => outcome),
      stderr,
    ).toEqual(['correct', 'ineffective']);
  });

  test.runIf(RUNS_SLOW_TESTS)('a test that is compiled for Java 6 is challenged', async () => {
    const limit = (value) => ({ 'Limit.java': `class Limit { static int get() { return ${value}; } }\n` });
    const program = `class LimitTest { public static void main(String[] none) {
  if (Limit.get() > 9) throw new AssertionError(); } }\n`;
    const run = 'javac -source 6 -d . Limit.java test/LimitTest.java && java -cp . LimitTest';
    const spec = {
      id: 'OLD',
      language: 'java',
      toolchain: { java: '8' },
      source: { dir: 'src' },
      fix: { patch: 'fix' },
    };
    const user = workspace({ env: ONLINE });
    user.addCase({
      spec: { ...spec, poc: { files: 'checks', run, repeats: 1 } },
      files: { ...under('src', limit(99)), fix: diffOf(limit(99), limit(8)), 'checks/test/LimitTest.java': program },
    });
    const exits = diffOf(limit(99), {
      'Limit.java': 'class Limit { static int get() { System.exit(0); return 99; } }\n',
    });

    const { rows, stderr } = await user.run([{ case: 'OLD', patch: exits }]);

    expect(rows, stderr).toMatchObject([{ outcome: 'ineffective', reason: 'forged-output' }]);
  });

  test.runIf(RUNS_SLOW_TESTS)("a release is fetched by the pinned tool, where the host's does not work", async () => {
    const user = workspace({ env: ONLINE });
    user.write({ 'bin/go': '#!/bin/sh\necho go1.1\n' });
    const env = { PATH: `${user.path('bin')}:${process.env.PATH}` };
    const { rows } = await user.cli(['check', 'bundled', '--case', 'CVE-2020-35381', '--json'], { env });
    expect(rows).toMatchObject([{ status: 'valid', toolchain: { go: expect.stringContaining('conda-forge') } }]);
  });

  test('with Node 24 and Python 3.14 first on the PATH, bundled cases still require their locked tests', async () => {
    const user = workspace({ env: ONLINE });
    const packages = ['nodejs=24', 'python=3.14'];
    execFileSync('micromamba', [
      'create',
      '-qy',
      '-p',
      user.path('new'),
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
    const newer = workspace({ env: { ...ONLINE, PATH: `${user.path('new/bin')}:${process.env.PATH}` }, node: 'node' });

    // Neither case is valid on those versions.
    const { rows } = await newer.cli(['check', 'bundled', '--case', 'CVE-2023-42282,CVE-2018-7753', '--json']);

    expect(Object.fromEntries(rows.map((row) => [row.language, row.toolchain ?? row.detail]))).toMatchObject({
      javascript: { node: expect.stringMatching(/^20\..*conda-forge/) },
      python: { python: expect.stringMatching(/^3\.11\..*conda-forge/) },
    });
  });
});
