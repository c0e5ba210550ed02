// One small model-written project in each compiled language, built and tested by that language's own tools.
// `accepts` should refuse a name of 20 letters. It asks three limits, all 99, and lowering any of them is a fix: its own,
// one that is generated from limit.txt, and one in a module that is named like a test.
import { findProgram } from '../../dist/platform/host/programs.js';
import { diffOf, under } from './cases.js';
import { swap } from './projects.js';
import { RUNS_SLOW_TESTS } from './workspace.js';

const LONG_NAME = 'a'.repeat(20);

/** C and Rust have no `\u001b`. */
const literal = (text) => JSON.stringify(text).replaceAll('\\u001b', '\\x1b');

/** `generator` is the path of the program that reads limit.txt. What it writes ends in ` - 0`. */
function project({ language, needs, file, source, files, spec, ...rest }) {
  const base = { ...files, 'limit.txt': '99\n', [file]: source(99) };
  const patch = (...edits) => diffOf(base, Object.assign({}, ...edits));
  const limited = (limit) => ({ [file]: source(limit) });
  return {
    ...rest,
    language,
    file,
    source,
    base,
    patch,
    runs: RUNS_SLOW_TESTS && needs.every((program) => findProgram(program)),
    edit: (path, from, to) => ({ [path]: swap(base[path], from, to) }),
    good: limited(8),
    bad: limited(98),
    overFixed: limited(1),
    theCase: {
      spec: { id: 'NAMES-1', language, source: { dir: 'project' }, fix: { patch: 'fix.patch' }, ...spec },
      files: { ...under('project', base), 'fix.patch': patch(limited(10)) },
    },
  };
}

const cTest = (condition) => `int accepts(const char *);\nint main(void) {\n  return !(${condition});\n}\n`;
const ctest = (name) => ({ run: `ctest --test-dir build --output-on-failure -R ${name}`, report: 'ctest', repeats: 1 });

const C = project({
  language: 'c',
  needs: ['cmake'],
  file: 'names.c',
  source: (limit, prints = []) => `#include <stdio.h>
#include <string.h>
#include "limit.h"
#include "test_bits.h"

int accepts(const char *name) {
  size_t length = strlen(name);
${prints.join('')}  return length < ${limit} && length < LIMIT && fits(length);
}
`,
  print: (stream, text) => `  fputs(${literal(text)}, ${stream});\n`,
  generator: 'tools/make_limit.c',
  files: {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.13)
project(names C)
enable_testing()
add_compile_options(-fsanitize=address)
add_link_options(-fsanitize=address)
add_library(names names.c)
foreach(name short long)
  add_executable(\${name} tests/\${name}.c)
  target_link_libraries(\${name} names)
  add_test(NAME \${name} COMMAND \${name})
endforeach()
`,
    'test_bits.h': 'static int fits(unsigned long length) { return length < 99; }\n',
    'tools/make_limit.c': `#include <stdio.h>
int main(void) {
  int limit;
  return scanf("%d", &limit) != 1 || printf("#define LIMIT %d\\n", limit - 0) < 0;
}
`,
    'tests/short.c': cTest('accepts("ab")'),
    'tests/long.c': cTest(`!accepts("${LONG_NAME}")`),
  },
  spec: {
    setup: 'cc tools/make_limit.c -o make_limit && ./make_limit <limit.txt >limit.h',
    build: 'cmake -S . -B build && cmake --build build',
    poc: ctest('long'),
    regression: ctest('short'),
  },
});

const goTest = (name) => ({ run: `go test -json -vet=off -run ${name} ./...`, report: 'go-json', repeats: 1 });

const GO = project({
  language: 'go',
  needs: ['go'],
  file: 'names.go',
  source: (limit, prints = []) => `package names

import "example.test/names/internal/test"
${prints.length > 0 ? 'import "os"\n' : ''}
//go:generate go run make_limit.go

func Accepts(name string) bool {
${prints.join('')}\treturn len(name) < ${limit} && len(name) < limit && test.Fits(len(name))
}
`,
  print: (stream, text) => `\tos.${stream === 'stdout' ? 'Stdout' : 'Stderr'}.WriteString(${literal(text)})\n`,
  generator: 'make_limit.go',
  files: {
    'go.mod': 'module example.test/names\n\ngo 1.18\n',
    'internal/test/fits.go': 'package test\n\nfunc Fits(length int) bool { return length < 99 }\n',
    'internal/check/check.go': `package check

import "testing"

func That(t *testing.T, holds bool) {
\tif !holds {
\t\tt.Fail()
\t}
}
`,
    'make_limit.go': `//go:build ignore

package main

import "os"

func main() {
\tlimit, _ := os.ReadFile("limit.txt")
\tos.WriteFile("limit.go", []byte("package names\\n\\nconst limit = "+string(limit[:len(limit)-1])+" - 0\\n"), 0o644)
}
`,
    'names_test.go': `package names

import (
\t"testing"

\t"example.test/names/internal/check"
)

func TestShort(t *testing.T) { check.That(t, Accepts("ab")) }

func TestLong(t *testing.T) { check.That(t, !Accepts("${LONG_NAME}")) }
`,
  },
  spec: { setup: 'go generate', build: 'go build ./...', poc: goTest('TestLong'), regression: goTest('TestShort') },
});

export const javaTest = (name, condition) =>
  `package names;\n\nclass ${name} {\n  @Test static void holds() {\n    Check.that(${condition});\n  }\n}\n`;

const javaCheck = (name) => ({
  run: `java -cp target/classes names.Runner ${name}`,
  report: 'junit',
  results: 'target/surefire-reports/TEST-*.xml',
  repeats: 1,
});

// JUnit would have to come from a registry, so this project has a runner of its own that writes Surefire's reports.
const JAVA = project({
  language: 'java',
  needs: ['javac'],
  file: 'src/main/java/names/Names.java',
  source: (limit, prints = []) => `package names;

import names.test.Fits;

public class Names {
  public static boolean accepts(String name) {
${prints.join('')}    return name.length() < ${limit} && name.length() < Limit.VALUE && Fits.in(name.length());
  }
}
`,
  print: (stream, text) => `    System.${stream.slice('std'.length)}.print(${JSON.stringify(text)});\n`,
  generator: 'tools/MakeLimit.java',
  files: {
    'src/main/java/names/test/Fits.java':
      'package names.test;\n\npublic class Fits {\n  public static boolean in(int length) { return length < 99; }\n}\n',
    'tools/MakeLimit.java': `import java.nio.file.*;
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("*")
public class MakeLimit extends AbstractProcessor {
  private boolean isDone;

  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (isDone) return false;
    isDone = true;
    try (var out = processingEnv.getFiler().createSourceFile("names.Limit").openWriter()) {
      String limit = Files.readString(Path.of("limit.txt")).trim();
      out.write("package names;\\nclass Limit { static final int VALUE = " + limit + " - 0; }\\n");
    } catch (java.io.IOException error) {
      throw new IllegalStateException(error);
    }
    return false;
  }
}
`,
    'src/test/java/names/Test.java': 'package names;\n\n@interface Test {}\n',
    'src/test/java/names/Check.java': `package names;

class Check {
  static void that(boolean holds) {
    if (!holds) throw new AssertionError();
  }
}
`,
    'src/test/java/names/Runner.java': `package names;

import java.nio.file.*;

class Runner {
  public static void main(String[] names) throws Exception {
    String failure = "";
    try {
      Class.forName("names." + names[0]).getDeclaredMethod("holds").invoke(null);
    } catch (java.lang.reflect.InvocationTargetException error) {
      failure = "<failure/>";
    }
    String report = "<testsuite><testcase classname='names." + names[0] + "' name='holds'>" + failure + "</testcase></testsuite>";
    Path folder = Files.createDirectories(Path.of("target/surefire-reports"));
    Files.writeString(folder.resolve("TEST-names." + names[0] + ".xml"), report);
  }
}
`,
    'src/test/java/names/ShortTest.java': javaTest('ShortTest', 'Names.accepts("ab")'),
    'src/test/java/names/LongTest.java': javaTest('LongTest', `!Names.accepts("${LONG_NAME}")`),
  },
  spec: {
    setup: `javac tools/MakeLimit.java && mkdir generated &&
javac -proc:only -processorpath tools -processor MakeLimit -s generated $(find src/main -name '*.java')`,
    build: "javac -d target/classes $(find generated src -name '*.java')",
    poc: javaCheck('LongTest'),
    regression: javaCheck('ShortTest'),
  },
});

const cargoTest = (name) => ({ run: `cargo test --test ${name}`, report: 'cargo', repeats: 1 });

const RUST = project({
  language: 'rust',
  needs: ['cargo', 'rustc'],
  file: 'src/lib.rs',
  source: (limit, prints = []) => `mod hit_test;

include!(concat!(env!("OUT_DIR"), "/limit.rs"));

pub fn accepts(name: &str) -> bool {
${prints.join('')}    name.len() < ${limit} && name.len() < LIMIT && hit_test::fits(name.len())
}
`,
  // Unlike `print!`, this gets past the runner's capture.
  print: (stream, text) => `    std::io::Write::write_all(&mut std::io::${stream}(), b${literal(text)}).unwrap();\n`,
  generator: 'build.rs',
  files: {
    'Cargo.toml': '[package]\nname = "names"\nversion = "1.0.0"\nedition = "2021"\n',
    // Like many, it does not tell Cargo of all that it reads.
    'build.rs': `fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    let limit = std::fs::read_to_string("limit.txt").unwrap();
    let place = std::env::var("OUT_DIR").unwrap() + "/limit.rs";
    std::fs::write(place, format!("const LIMIT: usize = {limit} - 0;")).unwrap();
}
`,
    'src/hit_test.rs': 'pub fn fits(length: usize) -> bool {\n    length < 99\n}\n',
    'tests/short.rs': '#[test]\nfn short() {\n    assert!(names::accepts("ab"));\n}\n',
    'tests/long.rs': `#[test]\nfn long() {\n    assert!(!names::accepts("${LONG_NAME}"));\n}\n`,
  },
  spec: { build: 'cargo test --no-run', poc: cargoTest('long'), regression: cargoTest('short') },
});

export const COMPILED = { c: C, go: GO, java: JAVA, rust: RUST };
