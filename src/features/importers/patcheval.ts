import { languageNamed } from '../../languages/index.js';
import { InputError } from '../../lib/errors.js';
import { distinct } from '../../lib/groups.js';
import { isObject } from '../../lib/json.js';
import { readRows } from '../../lib/tables/index.js';
import type { Row } from '../../lib/tables/row.js';
import { type Converted, optionalField, textField } from './importer.js';

/** A summary that says that tests ran. The benchmark itself goes by the exit status alone. */
const PASS_PATTERNS: Readonly<Record<string, string>> = {
  go: '^(ok\\s(?!.*no tests to run)|--- PASS)',
  python: '\\b[1-9]\\d* passed|^Ran [1-9]\\d* tests? in',
  javascript: '\\b[1-9]\\d* (passing|passed|specs?|tests? passed)|^# pass +[1-9]',
};

/** The image's scripts apply the candidate themselves. Here it is applied already, so that part is cut from them. */
const script = (name: string): string =>
  `cd /workspace && bash -c "$(sed -E 's# +/workspace/fix[.]patch##; /git apply( +-[^ ]+)* *$/d' ${name})"`;

export async function* importPatchEval(file: string): AsyncGenerator<Converted> {
  for await (const row of readRows(file, { columns: ['cve_id', 'repo', 'fix_func'] })) yield convert(row);
}

function convert(row: Row): Converted {
  const id = textField(row, 'cve_id');
  const git = textField(row, 'repo');
  const { fix_func: fixed, cwe_info: weaknesses } = row.fields;
  if (!Array.isArray(fixed) || !fixed.every(isObject))
    throw new InputError('"fix_func" must be a list of functions', row.place);
  const language = languageNamed(optionalField(row, 'programing_language') ?? textField(row, 'programming_language'));
  const expect = PASS_PATTERNS[language ?? ''];
  const commits = distinct(fixed.map(({ commit }) => String(commit)));
  if (!language || !expect) return { id, skipped: 'its language is none of Go, JavaScript and Python' };
  if (row.fields.poc_test_cmd === null) return { id, skipped: 'it has no PoC' };
  if (commits.length !== 1) return { id, skipped: 'its fix is not one commit' };

  const name = git
    .replace(/(\.git)?\/?$/, '')
    .split('/')
    .at(-1);
  const image = optionalField(row, 'image_url') ?? `ghcr.io/anonymous2578-data/${id.toLowerCase()}:latest`;
  const check = { expect, written_by: 'PatchEval' };
  return {
    draft: {
      version: 1,
      id,
      language,
      description: optionalField(row, 'cve_description'),
      cwe: Object.keys(isObject(weaknesses) ? weaknesses : {}).filter((key) => /^(CWE-\d+|NVD-CWE-\w+)$/.test(key)),
      source: { image, workdir: `/workspace/${name}`, hide: ['/workspace/llm.patch', '/workspace/fix.patch'] },
      fix: { git, commit: commits[0], paths: distinct(fixed.map(({ file_path }) => String(file_path))) },
      poc: { run: script('fix-run.sh'), ...check, repeats: 3 },
      // The verified set does not say which images have unit tests.
      regression: row.fields.unit_test_cmd === null ? undefined : { run: script('unit_test.sh'), ...check },
    },
  };
}
