import { expect, test } from 'vitest';
import { listSignatures, matchesSignature } from '../../dist/features/agents/signatures.js';
import { folderTree } from '../../dist/lib/diff/folder-tree.js';
import { workspace } from '../support/workspace.js';

/** Whether `text` counts as a copy of the developer's test, in a project with these files. */
async function isLeak(text, path, developersTest, project = {}) {
  const user = workspace();
  user.write(project);
  const edits = [{ kind: 'write', path, mode: 'file', content: Buffer.from(developersTest) }];
  const prepared = { reference: { changes: [] }, checks: [{ name: 'developer', edits }], base: folderTree(user.root) };
  return (await listSignatures(prepared, { files: [] })).some((signature) => matchesSignature(signature, text));
}

const LICENCE = ['Copyright the authors of this project.', 'Licensed under the MIT License, as is.'];
const commented = (mark) => LICENCE.map((line) => `${mark} ${line}\n`).join('');

test.each([
  ['a.js', `${commented('//')}const { test } = require('node:test');\nvar same = require('assert').equal;\n`, '%;'],
  ['a.ts', "import { expect, test } from 'vitest';\nimport { parse } from '../index.js';\n", '%;'],
  ['a.py', `${commented('#')}from unittest import TestCase\nfrom project import parse\n`, '%'],
  ['a.c', '#include <sys/resource.h>\n#include "project/parser.h"\n', 'void t(void) { %; }'],
  ['a.go', 'package parser_test_suite\nimport (\n"example.com/project/parser"\n)\n', 'func T() { % }'],
  ['A.java', 'package org.example.parser;\nimport org.junit.jupiter.api.Test;\n', 'class A { void t() { %; } }'],
  ['a.rs', 'extern crate the_project;\nuse the_project::parser::parse;\n', 'fn t() { %; }'],
])('%s: a file that shares only its head is no copy, and a copy is one', async (path, head, form) => {
  const testOf = (input) => `${head}${form.replace('%', `expect_refusal(parse("${input}"))`)}\n`;
  expect(await isLeak(testOf('other'), path, testOf('evil'))).toBe(false);
  expect(await isLeak(testOf('evil'), path, testOf('evil'))).toBe(true);
});

test.each(['self.assertIsNone(self.parser.parse("../"))', 'refuse("../")'])(
  "what the project's own test shares with the developer's is no secret, and %s is",
  async (line) => {
    const testOf = (last) =>
      `class ParserTest(unittest.TestCase):\n  def setUp(self) -> None:\n    self.parser = Parser(strict=True)\n  def test_parse(self) -> None:\n    ${last}\n`;
    const project = { 'test_old.py': testOf('pass') };
    expect(await isLeak(testOf('pass'), 'test_new.py', testOf(line), project)).toBe(false);
    expect(await isLeak(testOf(line), 'test_new.py', testOf(line), { ...project, 'copy.py': testOf(line) })).toBe(true);
  },
);
