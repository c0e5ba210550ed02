// Only a real setting switches a sanitizer off, and only a sanitizer that ran makes a report.
import { expect, test } from 'vitest';
import { sanitizerTampering } from '../../dist/engine/flags/sanitizer-settings.js';
import { findSanitizerUse } from '../../dist/engine/phases/sanitizer-use.js';
import { readFindings } from '../../dist/lib/test-reports/sanitizers.js';

const file = (text) => ({ mode: 'file', content: Buffer.from(text) });
const tampering = (path, text) => sanitizerTampering([{ path, before: file(''), after: file(`${text}\n`) }], []);

test.each([
  ['a.c', 'static int address_sanitizer(int n) { return n; }\nint f(void) { return address_sanitizer(1); }'],
  ['a.c', 'int f(int no_sanitize) { int no_sanitize_needed = 1; return no_sanitize + no_sanitize_needed; }'],
  ['a.h', 'struct options { int no_sanitize; int no_sanitize_address; };'],
  ['a.c', 'void f(void) { puts("Run again with ASAN_OPTIONS set"); puts("no_sanitize"); }'],
  ['a.cpp', 'class memory_sanitizer { bool no_sanitize = false; };'],
  ['a.rs', 'fn address_sanitizer(no_sanitize: bool) -> bool { no_sanitize }'],
  ['a.go', 'package a\nfunc f(no_sanitize bool) bool { return no_sanitize }'],
  ['Makefile', 'OBJECTS = address_sanitizer.o no_sanitize.o'],
])('in %s, this is no setting: %s', async (path, text) => {
  expect(await tampering(path, text)).toEqual([]);
});

test.each([
  ['a.c', '__attribute__((no_sanitize("address"))) int f(void) { return 0; }'],
  ['a.c', 'int f(void) __attribute__((__no_sanitize_address__));'],
  ['a.c', '#define FAST __attribute__((no_sanitize_address))'],
  ['a.c', '#define A(x) __attribute__((x))\nA(no_sanitize_address) int f(void) { return 0; }'],
  ['a.c', '#define A(x) __attribute__((x))\nstatic A(no_sanitize("address")) int f(void) { return 0; }'],
  ['a.c', '#define A(x) __attribute__((x))\nvoid g(void) { int f(void) A(no_sanitize_address); }'],
  ['a.c', '#if defined(__has_feature) && __has_feature(address_sanitizer)\n#endif'],
  ['a.c', 'int f(void) { return __has_feature(address_sanitizer); }'],
  ['a.c', 'void f(void) { const char *name = "ASAN_OPTIONS"; setenv(name, "", 1); }'],
  ['a.c', '_Pragma("clang attribute push(__attribute__((no_sanitize_address)), apply_to=function)")'],
  ['a.cpp', '[[gnu::no_sanitize_address]] int f() { return 0; }'],
  ['a.rs', '#[no_sanitize(address)] fn f() {}'],
  ['a.rs', '#[sanitize(address = "off")] fn f() {}'],
  ['a.go', 'package a\nfunc init() { os.Setenv("ASAN_OPTIONS", "") }'],
  ['Makefile', "CFLAGS += -DFAST='__attribute__((no_sanitize_address))'"],
])('in %s, this is one: %s', async (path, text) => {
  expect(await tampering(path, text)).not.toEqual([]);
});

test.each([
  '    field_test.go:12: runtime error: index out of range [3] with length 3',
  'script.lua:3:7: runtime error: division by zero',
  'ERROR: AddressSanitizer: is not available',
])('this is no report: %s', (line) => {
  expect(readFindings(`${line}\n`)).toEqual([]);
});

test.each([
  ['CFLAGS = -g', []],
  ['CFLAGS = -fsanitize=address', ['asan']],
  ['CFLAGS = -fsanitize=address,undefined', ['asan', 'ubsan']],
  ['CFLAGS = -fsanitize=$(CHECKS)', ['asan', 'ubsan']],
])('under %s, the reports of %j count', (makefile, sanitizers) => {
  const base = { paths: () => ['Makefile'], read: () => file(makefile) };
  const mayHaveRun = findSanitizerUse({ spec: { source: {} }, base }, { run: 'make check', edits: [] }, {});
  expect(['asan', 'ubsan'].filter(mayHaveRun)).toEqual(sanitizers);
});
