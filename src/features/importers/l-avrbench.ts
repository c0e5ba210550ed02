import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { languageOfPath } from '../../languages/index.js';
import { InputError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { readText } from '../../lib/tables/index.js';
import { type Converted, endsByItself } from './importer.js';

const SCRIPTS = ['test_all.sh', 'sec_test.sh', 'func_test.sh', 'compile.sh', 'fetch.sh'];
/** It searches a log for one report, and passes whatever else happened. */
const OWN_VERDICT = /^\s*if grep (?:(?!^\s*fi\b)[\s\S])*^\s*fi\s*(?![\s\S])/m;
const CANARIES = 'Magma-style canaries are not supported: they would have to be put into each patched function';

/** `folder` is a clone of the benchmark, or one of its samples. */
export async function* importLavrBench(folder: string): AsyncGenerator<Converted> {
  const isSample = (path: string): boolean => existsSync(join(path, 'test_all.sh'));
  const names = unlessGone(() => readdirSync(folder)) ?? [];
  const samples = isSample(folder)
    ? [folder]
    : names
        .sort()
        .map((name) => join(folder, name))
        .filter(isSample);
  if (samples.length === 0) throw new InputError('holds no sample with a test_all.sh', { file: folder });
  for (const sample of samples) yield await convert(sample);
  if (names.includes('Magma_samples')) yield { id: 'Magma_samples', skipped: CANARIES };
}

async function convert(sample: string): Promise<Converted> {
  const id = basename(resolve(sample));
  const fix = join(sample, 'dev-patch/fix.patch');
  const absent = ['sec_test.sh', 'func_test.sh'].find((name) => !existsSync(join(sample, name)));
  if (absent || !existsSync(fix))
    return { id, skipped: `it has no ${absent ?? 'reference fix'}, which the controls need` };
  const [all = '', security = '', functional = ''] = await Promise.all(
    SCRIPTS.slice(0, 3).map((name) => readText(join(sample, name))),
  );
  if (/MAGMA_(LOG|ENABLE_CANARIES)/.test(all + security)) return { id, skipped: CANARIES };
  const setting = (name: string): string => new RegExp(`^${name}=["']?([^"'\\s]+)`, 'm').exec(all)?.[1] ?? '';
  const [, workdir, file] = /^((?:\/src\/)?[^/]+)\/(.+)$/.exec(setting('VULN_FILE').replace(/^\$SRC/, '/src')) ?? [];
  if (!workdir || !file || !/^\d+$/.test(setting('FUNC_START') + setting('FUNC_END'))) {
    return { id, skipped: 'its test_all.sh does not set VULN_FILE, FUNC_START and FUNC_END plainly' };
  }

  // Its scripts start beside the project and among the sample's files. Ours start in the project.
  const inputs = readdirSync(sample, { withFileTypes: true })
    .filter((entry) => entry.isFile() && !SCRIPTS.includes(entry.name))
    .map(({ name }) => name);
  const adapt = (script: string): string[] =>
    script
      .replace(/\\\r?\n/g, ' ')
      .split(/\r?\n/)
      .filter(
        (line) =>
          line.trim() !== '' &&
          !/^\s*#/.test(line) &&
          !/^\s*cd\s+(\S*\/)?$/.test(line.trimEnd().replace(basename(workdir), '')),
      )
      .map((line) =>
        inputs.reduce(
          (text, name) =>
            text
              .replaceAll(`../${name}`, `/project/assay/${name}`)
              .replaceAll(`/out/${name}`, `/project/assay/${name}`),
          line,
        ),
      );
  const steps = adapt(security.replace(OWN_VERDICT, ''));
  const trigger = steps.pop()?.replace(/\s+(#|>|2>|\|\|).*/, '') ?? '';
  if (!/^\s*(\w+=\S* +)*(\.\/|sh |timeout )/.test(trigger))
    return { id, skipped: 'its sec_test.sh does not end in the one command that shows the flaw' };
  const context = steps.filter((line) => /^\s*(export|cd) /.test(line));
  const patches = (unlessGone(() => readdirSync(join(sample, 'patches'))) ?? [])
    .filter((name) => name.endsWith('.patch'))
    .sort();
  return {
    draft: {
      version: 1,
      id,
      language: languageOfPath(file) ?? 'c',
      source: { image: `rimwoohan/lavrbench:${id.toLowerCase()}`, workdir },
      fix: { patch: 'fix.patch' },
      function: { file, lines: `${setting('FUNC_START')}-${setting('FUNC_END')}` },
      // There a failed build leaves no sanitizer report, and so passes.
      build: ['set -e', ...steps.map((line) => (/^\s*make (dist)?clean/.test(line) ? `${line} || true` : line))].join(
        '\n',
      ),
      poc: { files: 'checks', ...endsByItself([...context, trigger].join('\n')), written_by: 'L-AVRBench' },
      regression: { files: 'checks', run: 'bash assay/func_test.sh', expect: '^PASS\\s*$', written_by: 'L-AVRBench' },
    },
    files: {
      ...Object.fromEntries(inputs.map((name) => [`checks/assay/${name}`, readFileSync(join(sample, name))])),
      'checks/assay/func_test.sh': `${adapt(functional).join('\n')}\n`,
      'fix.patch': readFileSync(fix),
    },
    functions: await Promise.all(
      patches.map(async (name) => ({ system: parse(name).name, text: await readText(join(sample, 'patches', name)) })),
    ),
  };
}
