import { posix } from 'node:path';
import { quote } from '../../lib/shell.js';
import { readRows } from '../../lib/tables/index.js';
import { type Converted, cveIn, optionalField, textField } from './importer.js';

export async function* importVul4j(file: string): AsyncGenerator<Converted> {
  for await (const row of readRows(file, { columns: ['vul_id', 'human_patch', 'failing_tests'] })) {
    const id = textField(row, 'vul_id');
    const [, git, commit] = /^(.+)\/commit\/([0-9a-f]{7,40})\b/.exec(textField(row, 'human_patch').trim()) ?? [];
    const failing = optionalField(row, 'failing_tests');
    const all = optionalField(row, 'test_all_cmd');
    if (!git || !commit) yield { id, skipped: 'its fix is not one commit' };
    else if (!failing || !all) yield { id, skipped: 'it has no proof-of-vulnerability test' };
    else if (!/^\s*mvn\b/.test(all)) yield { id, skipped: 'it is not built with Maven' };
    else {
      const module = (optionalField(row, 'failing_module') ?? 'root').trim().replace(/^root$/, '.');
      const within = (folder: string): string =>
        folder.startsWith(`${module}/`) ? folder : posix.join(module, folder);
      const options =
        optionalField(row, 'cmd_options')
          ?.split(/\s+/)
          .filter((word) => word.startsWith('-D')) ?? [];
      const maven = [
        'mvn -B -o -q',
        ...(module === '.' ? [] : [`-am -pl ${quote(module)}`]),
        ...options.map(quote),
      ].join(' ');
      const check = {
        report: 'junit',
        results: posix.join(module, 'target/surefire-reports/TEST-*.xml'),
        written_by: 'maintainers',
      } as const;
      const test = `${maven} test -Dmaven.test.failure.ignore=true -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false`;
      yield {
        draft: {
          version: 1,
          id,
          aliases: cveIn(optionalField(row, 'cve_id') ?? ''),
          language: 'java',
          cwe: optionalField(row, 'cwe_id')?.match(/CWE-\d+/g) ?? [],
          source: { git, commit: `${commit}^` },
          fix: { git, commit, paths: [within(textField(row, 'src').trim())] },
          build: `${maven} compile`,
          poc: {
            from_fix: [within(textField(row, 'test').trim())],
            run: `${test} -Dtest=${quote(failing.replace(/\s/g, ''))}`,
            ...check,
            repeats: 3,
          },
          regression: { run: test, ...check },
        },
      };
    }
  }
}
