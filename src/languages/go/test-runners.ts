import { posix } from 'node:path';
import { distinct } from '../../lib/groups.js';
import { type TestPlan, textIn, words } from '../test-runner.js';

const GO_TEST = 'go test -json -vet=off -count=1';

export function goRecipe(): TestPlan {
  return {
    name: 'go test',
    build: 'go build ./...',
    report: 'go-json',
    repeats: 3,
    holdsTests: (path) => path.endsWith('_test.go'),
    test(files, tree) {
      if (files.length === 0) return `${GO_TEST} ./...`;
      const names = files.flatMap(
        (file) => textIn(tree, file).match(/(?<=^func )(Test(?!Main\b)|Example|Fuzz)\w*/gm) ?? [],
      );
      const packages = distinct(files.map((file) => `./${posix.dirname(file)}`.replace('./.', '.')));
      // With hundreds of names the command would be unreadable, and the whole package is what is meant.
      return `${GO_TEST}${names.length > 20 ? '' : ` -run '^(${names.join('|')})$'`} ${words(packages)}`;
    },
  };
}
