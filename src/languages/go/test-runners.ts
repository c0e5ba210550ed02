import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { distinct } from '../../lib/groups.js';
import { type TestRunner, textIn, words } from '../test-runner.js';

const GO_TEST = 'go test -json -vet=off -count=1';
/** With hundreds of names the command would be unreadable, and the whole package is what is meant. */
const MOST_NAMED_TESTS = 20;

export const goTest: TestRunner = {
  manifests: ['go.mod'],
  detect: () => ({
    name: 'go test',
    build: 'go build ./...',
    report: 'go-json',
    repeats: 3,
    holdsTests: (path) => path.endsWith('_test.go'),
    test: testCommand,
  }),
  protects: { tests: ['**/testdata/**'], settings: ['**/go.work'] },
  missingNamePatterns: {
    certain: [/\[(build|setup) failed\]/, /^# \S+.*\n\S+\.go:\d+:\d+: /m],
    identifiers: [
      /\.go:\d+:\d+: (?:undefined: (?:\w+\.)?|unknown field |.*has no field or method )(\w+)/,
      /symbol (\w+) not found in plugin/,
    ],
    unbuilt: [/\[(build|setup) failed\]/, /"Action":"build-fail"/],
  },
  commands: { interpreters: /^go$/ },
};

function testCommand(files: readonly string[], tree: FileTree): string {
  if (files.length === 0) return `${GO_TEST} ./...`;
  const names = files.flatMap(
    (file) => textIn(tree, file).match(/(?<=^func )(Test(?!Main\b)|Example|Fuzz)\w*/gm) ?? [],
  );
  const packages = distinct(files.map((file) => `./${posix.dirname(file)}`.replace('./.', '.')));
  const selection = names.length > MOST_NAMED_TESTS ? '' : ` -run '^(${names.join('|')})$'`;
  return `${GO_TEST}${selection} ${words(packages)}`;
}
