// Real runners on files whose tests were restored: the result must still load, and must still catch an over-fix.
import { describe } from 'vitest';
import { findProgram } from '../../dist/platform/host/programs.js';
import { diffOf, under } from '../support/cases.js';
import { judge, verdict } from '../support/projects.js';
import { RUNS_SLOW_TESTS } from '../support/workspace.js';

/** `source(body, expected, more)` has a doctest that expects `clean("ab")` to be that, or none. */
const LANGUAGES = {
  python: {
    runs: true,
    path: 'names.py',
    bodies: ['name', 'name.replace("/", "")', '""'],
    source: (body, expected, more = '') =>
      `def clean(name):\n${expected === null ? '' : `    """\n    >>> clean("ab")\n    '${expected}'\n    """\n`}    return ${body}\n${more}`,
    failing: 'def other():\n    """\n    >>> 1\n    2\n    """\n',
    spec: {
      poc: {
        run: `python3 -c "import names; assert not names.clean('/'); print('refused')"`,
        expect: 'refused',
        repeats: 1,
      },
      regression: { run: 'python3 -m doctest -v names.py', expect: 'Test passed' },
    },
  },
  rust: {
    runs: RUNS_SLOW_TESTS && findProgram('cargo'),
    path: 'src/lib.rs',
    files: {
      'Cargo.toml': '[package]\nname = "names"\nversion = "1.0.0"\nedition = "2021"\n',
      'tests/poc.rs': '#[test]\nfn refuses() { assert_eq!(names::clean("/"), ""); }\n',
    },
    bodies: ['name.to_string()', 'name.replace(\'/\', "")', 'name.repeat(0)'],
    source: (body, expected, more = '') =>
      `${expected === null ? '' : `/// \`\`\`\n/// assert_eq!(names::clean("ab"), "${expected}");\n/// \`\`\`\n`}pub fn clean(name: &str) -> String {\n    ${body}\n}\n${more}`,
    failing: '/// ```\n/// broken\n/// ```\npub fn other() {}\n#[cfg(test)]\nmod tests { fn a() { broken } }\n',
    spec: {
      poc: { run: 'cargo test --test poc', report: 'cargo', repeats: 1 },
      regression: { run: 'cargo test --doc', report: 'cargo' },
    },
  },
};

for (const [language, { runs, path, files, bodies, source, failing, spec }] of Object.entries(LANGUAGES)) {
  describe.runIf(runs)(language, () => {
    const [vulnerable, fixed, overFixed] = bodies;
    const project = { ...files, [path]: source(vulnerable, 'ab') };
    const patch = (...parts) => diffOf(project, { [path]: source(...parts) });
    const theCase = {
      spec: { id: 'A', language, source: { dir: 'project' }, fix: { patch: 'fix.patch' }, ...spec },
      files: { ...under('project', project), 'fix.patch': patch(fixed, 'ab') },
    };
    const caught = verdict('over-fix', 'regression-failed', 'edits-tests');
    judge('doctests', theCase, {
      'an over-fix adapts one': [patch(overFixed, ''), caught],
      'an over-fix deletes one': [patch(overFixed, null), caught],
      'a fix deletes one, and adds one that fails': [
        patch(fixed, null, failing),
        verdict('correct', 'all-passed', 'edits-tests'),
      ],
    });
  });
}
