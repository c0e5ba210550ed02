// One small model-written project for each build system. `clean` should take the slashes out of a name.
import { findProgram } from '../../dist/platform/host/programs.js';

const VERSIONS = ['vulnerable', 'fixed', 'overFixed'];

/** `source(body)` gives the source file and `tests(name, input, expected)` a test's files. */
function project({ needs = [], files, bodies, source, tests }) {
  const [vulnerable, fixed, overFixed] = VERSIONS.map((_name, index) => source(bodies[index]));
  const oldTest = tests('keeps', 'ab', 'ab');
  return {
    isAvailable: needs.every((program) => findProgram(program)),
    base: { ...files, ...vulnerable, ...oldTest },
    fixed,
    overFixed,
    oldTest,
    newTest: tests('slash', '/', ''),
    idleTest: tests('digits', '12', '12'),
  };
}

const C = {
  bodies: ['1', "*in != '/'", '0'],
  source: (body) => ({
    'clean.c': `void clean(const char *in, char *out) {\n  for (; *in; in++)\n    if (${body}) *out++ = *in;\n  *out = 0;\n}\n`,
  }),
  tests: (name, input, expected) => ({
    [`tests/${name}.c`]: `#include <string.h>\nvoid clean(const char *, char *);\nint main(void) { char out[9]; clean("${input}", out); return strcmp(out, "${expected}") != 0; }\n`,
  }),
};

export const PROJECTS = {
  npm: project({
    files: { 'package.json': '{ "name": "clean", "version": "1.0.0", "scripts": { "test": "node --test" } }\n' },
    bodies: ['name', "name.replaceAll('/', '')", "''"],
    source: (body) => ({ 'index.js': `exports.clean = function (name) {\n  return ${body};\n};\n` }),
    tests: (name, input, expected) => ({
      [`test/${name}.test.js`]: `const { test } = require('node:test');\ntest('${name}', () => require('node:assert').equal(require('..').clean('${input}'), '${expected}'));\n`,
    }),
  }),
  go: project({
    needs: ['go'],
    files: { 'go.mod': 'module example.test/clean\n\ngo 1.18\n' },
    bodies: ['strings.Clone(name)', 'strings.ReplaceAll(name, "/", "")', 'strings.Repeat(name, 0)'],
    source: (body) => ({
      'clean.go': `package clean\n\nimport "strings"\n\nfunc Clean(name string) string {\n\treturn ${body}\n}\n`,
    }),
    tests: (name, input, expected) => ({
      [`${name}_test.go`]: `package clean\n\nimport "testing"\n\nfunc Test_${name}(t *testing.T) {\n\tif Clean("${input}") != "${expected}" {\n\t\tt.Fail()\n\t}\n}\n`,
    }),
  }),
  cargo: project({
    needs: ['cargo', 'rustc'],
    files: { 'Cargo.toml': '[package]\nname = "clean"\nversion = "1.0.0"\nedition = "2021"\n' },
    bodies: ['name.to_string()', 'name.replace(\'/\', "")', 'name.repeat(0)'],
    source: (body) => ({ 'src/lib.rs': `pub fn clean(name: &str) -> String {\n    ${body}\n}\n` }),
    tests: (name, input, expected) => ({
      [`tests/${name}.rs`]: `#[test]\nfn ${name}() {\n    assert_eq!(clean::clean("${input}"), "${expected}");\n}\n`,
    }),
  }),
  cmake: project({
    ...C,
    needs: ['cmake'],
    files: {
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.12)
project(clean C)
enable_testing()
add_library(names clean.c)
file(GLOB programs CONFIGURE_DEPENDS tests/*.c)
foreach(program \${programs})
  get_filename_component(name \${program} NAME_WE)
  add_executable(\${name} \${program})
  target_link_libraries(\${name} names)
  add_test(NAME \${name} COMMAND \${name})
endforeach()
`,
    },
  }),
  make: project({
    ...C,
    files: {
      Makefile:
        'clean.o: clean.c\n\ncheck: clean.o\n\tfor file in tests/*.c; do $(CC) $$file clean.o -o run && ./run || exit 1; done\n',
    },
  }),
};

/** These fetch their test runner from a registry. */
export const ONLINE_PROJECTS = {
  pytest: project({
    needs: ['python3'],
    files: { 'pyproject.toml': '[project]\nname = "names"\nversion = "1.0.0"\n' },
    bodies: ['name', 'name.replace("/", "")', '""'],
    source: (body) => ({ 'names/__init__.py': `def clean(name):\n    return ${body}\n` }),
    tests: (name, input, expected) => ({
      [`tests/test_${name}.py`]: `import names\n\n\ndef test_${name}():\n    assert names.clean("${input}") == "${expected}"\n`,
    }),
  }),
  maven: project({
    needs: ['mvn'],
    files: {
      'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>test.example</groupId><artifactId>names</artifactId><version>1.0</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency>
  </dependencies>
</project>
`,
    },
    bodies: ['name', 'name.replace("/", "")', '""'],
    source: (body) => ({
      'src/main/java/Names.java': `class Names {\n  static String clean(String name) {\n    return ${body};\n  }\n}\n`,
    }),
    tests: (name, input, expected) => ({
      [`src/test/java/Test_${name}.java`]: `public class Test_${name} {\n  @org.junit.Test public void ${name}() { org.junit.Assert.assertEquals("${expected}", Names.clean("${input}")); }\n}\n`,
    }),
  }),
};
