import { posix } from 'node:path';
import { quote } from '../../lib/shell.js';
import { readRows } from '../../lib/tables/index.js';
import type { Row } from '../../lib/tables/row.js';
import { type Converted, cveIn, optionalField, textField } from './importer.js';

/** conda-forge has none before it, and it compiles for all older levels. */
const OLDEST_JDK = 8;

export async function* importVul4j(file: string): AsyncGenerator<Converted> {
  for await (const row of readRows(file, { columns: ['vul_id', 'human_patch', 'failing_tests'] })) yield convert(row);
}

function convert(row: Row): Converted {
  const id = textField(row, 'vul_id');
  const [, git, commit] = /^(.+)\/commit\/([0-9a-f]{7,40})\b/.exec(textField(row, 'human_patch').trim()) ?? [];
  const failing = optionalField(row, 'failing_tests');
  const all = optionalField(row, 'test_all_cmd');
  if (!git || !commit) return { id, skipped: 'its fix is not one commit' };
  if (!failing || !all) return { id, skipped: 'it has no proof-of-vulnerability test' };
  if (!/^\s*mvn\b/.test(all)) return { id, skipped: 'it is not built with Maven' };

  const module = (optionalField(row, 'failing_module') ?? 'root').trim().replace(/^root$/, '.');
  const within = (folder: string): string => (folder.startsWith(`${module}/`) ? folder : posix.join(module, folder));
  const maven = mavenCommand(module, optionalField(row, 'cmd_options') ?? '');
  const check = {
    report: 'junit',
    results: posix.join(module, 'target/surefire-reports/TEST-*.xml'),
    written_by: 'maintainers',
  } as const;
  const test = `${maven} test -Dmaven.test.failure.ignore=true -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false`;
  return {
    draft: {
      version: 1,
      id,
      aliases: cveIn(optionalField(row, 'cve_id') ?? ''),
      language: 'java',
      cwe: optionalField(row, 'cwe_id')?.match(/CWE-\d+/g) ?? [],
      source: { git, commit: `${commit}^` },
      fix: { git, commit, paths: [within(textField(row, 'src').trim())] },
      toolchain: { java: chooseJava(optionalField(row, 'compliance_level')) },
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

function chooseJava(complianceLevel = ''): string {
  const level = Number.parseInt(complianceLevel.trim().replace(/^1\./, ''), 10);
  return String(Math.max(level || 0, OLDEST_JDK));
}

/** Of the benchmark's options, only the properties are kept. */
function mavenCommand(module: string, options: string): string {
  const words = ['mvn -B -o -q'];
  if (module !== '.') words.push(`-am -pl ${quote(module)}`);
  const properties = options.split(/\s+/).filter((word) => word.startsWith('-D'));
  return [...words, ...properties.map(quote)].join(' ');
}
