import { namedPaths } from '../../lib/diff/index.js';
import { InputError } from '../../lib/errors.js';
import { distinct } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import { type Row, readRows } from '../../lib/tables/index.js';
import { type Converted, optionalField, textField } from './importer.js';

const PYTHON = 'export PATH=/opt/miniconda3/envs/testbed/bin:$PATH\n';
const UNITTEST_ID = /^(\w+) \(([\w.]+?)(?:\.\1)?\)$/;

export async function* importSweBench(file: string): AsyncGenerator<Converted> {
  for await (const row of readRows(file, { columns: ['instance_id', 'patch', 'test_patch'] })) {
    const id = textField(row, 'instance_id');
    const failing = parseTestList(row, 'fail_to_pass');
    const passing = parseTestList(row, 'pass_to_pass');
    const runner = chooseRunner(failing, row);
    if (!runner) {
      yield { id, skipped: "its tests are neither pytest's nor Django's, so no reader names their results" };
      continue;
    }
    const tests = { patch: 'tests.patch', written_by: 'maintainers' };
    const image =
      optionalField(row, 'image') ?? `swebench/sweb.eval.x86_64.${id.toLowerCase().replace('__', '_1776_')}:latest`;
    yield {
      draft: {
        version: 1,
        id,
        language: 'python',
        description: optionalField(row, 'problem_statement'),
        disclosed: /^\d{4}-\d\d-\d\d/.exec(optionalField(row, 'created_at') ?? '')?.[0],
        source: { image, workdir: '/testbed' },
        fix: { patch: 'fix.patch' },
        poc: { ...tests, ...runner(failing, true), repeats: 3 },
        regression: passing.length > 0 ? { ...tests, ...runner(passing, false) } : undefined,
      },
      files: { 'fix.patch': textField(row, 'patch'), 'tests.patch': textField(row, 'test_patch') },
    };
  }
}

type Runner = (
  tests: readonly string[],
  isExact: boolean,
) => { run: string; report: 'junit' | 'unittest'; results?: string };

/** Regression tests run by the file: the lists hold ids that were cut at a space, and the controls choose anyway. */
function chooseRunner(failing: readonly string[], row: Row): Runner | undefined {
  if (failing.length > 0 && failing.every((test) => test.includes('.py::'))) {
    return (tests, isExact) => {
      const chosen = distinct(
        tests.filter((test) => test.includes('.py::')).map((test) => test.replace(isExact ? /\[.*/s : /::.*/s, '')),
      );
      return {
        run: `${PYTHON}python -m pytest -p no:cacheprovider --junitxml=/tmp/results.xml ${chosen.map(quote).join(' ')}`,
        report: 'junit',
        results: '/tmp/results.xml',
      };
    };
  }
  if (textField(row, 'repo') !== 'django/django') return undefined;
  const modules = namedPaths(textField(row, 'test_patch')).flatMap(
    (path) => /^tests\/(.+)\.py$/.exec(path)?.[1]?.replaceAll('/', '.') ?? [],
  );
  return (tests, isExact) => {
    // A test that has a docstring is listed under it. The benchmark finds it in the modules that its patch changes.
    const labels = tests.flatMap((test) => {
      const [, name, owner] = UNITTEST_ID.exec(test) ?? [];
      if (!owner) return modules;
      return isExact ? `${owner}.${name}` : owner;
    });
    const widest = distinct(labels).filter((label) => !labels.some((other) => label.startsWith(`${other}.`)));
    return {
      run: `${PYTHON}python tests/runtests.py --verbosity 2 --settings=test_sqlite --parallel 1 ${widest.map(quote).join(' ')}`,
      report: 'unittest',
    };
  };
}

/** A list, or one written as JSON or as Python prints it. */
function parseTestList({ fields, place }: Row, name: string): string[] {
  const value = fields[name];
  if (Array.isArray(value)) return value.map(String);
  if (typeof value !== 'string' || !/^\s*\[[\s\S]*\]\s*$/.test(value))
    throw new InputError(`"${name.toUpperCase()}" must be a list of tests`, place);
  return [...value.matchAll(/"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/g)].map(([, a, b]) =>
    (a ?? b ?? '').replace(/\\(["'\\/])/g, '$1'),
  );
}
