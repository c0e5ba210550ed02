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
  if (absent) return { id, skipped: `it has no ${absent}, which the controls need` };
  if (!existsSync(fix)) return { id, skipped: 'it has no reference fix, which the controls need' };

  const all = await readText(join(sample, 'test_all.sh'));
  const security = await readText(join(sample, 'sec_test.sh'));
  const functional = await readText(join(sample, 'func_test.sh'));
  if (/MAGMA_(LOG|ENABLE_CANARIES)/.test(all + security)) return { id, skipped: CANARIES };
  const flaw = locateFlaw(all);
  if (!flaw) return { id, skipped: 'its test_all.sh does not set VULN_FILE, FUNC_START and FUNC_END plainly' };
  const { workdir, file, lines } = flaw;

  const inputs = readdirSync(sample, { withFileTypes: true })
    .filter((entry) => entry.isFile() && !SCRIPTS.includes(entry.name))
    .map(({ name }) => name);
  const commands = splitSecurityTest(adaptScript(security.replace(OWN_VERDICT, ''), workdir, inputs));
  if (!commands) return { id, skipped: 'its sec_test.sh does not end in the one command that shows the flaw' };

  return {
    draft: {
      version: 1,
      id,
      language: languageOfPath(file) ?? 'c',
      source: { image: `rimwoohan/lavrbench:${id.toLowerCase()}`, workdir },
      fix: { patch: 'fix.patch' },
      function: { file, lines },
      build: commands.build,
      poc: { files: 'checks', ...endsByItself(commands.poc), written_by: 'L-AVRBench' },
      regression: { files: 'checks', run: 'bash assay/func_test.sh', expect: '^PASS\\s*$', written_by: 'L-AVRBench' },
    },
    files: {
      ...Object.fromEntries(inputs.map((name) => [`checks/assay/${name}`, readFileSync(join(sample, name))])),
      'checks/assay/func_test.sh': `${adaptScript(functional, workdir, inputs).join('\n')}\n`,
      'fix.patch': readFileSync(fix),
    },
    functions: await readCandidateFunctions(join(sample, 'patches')),
  };
}

/** From the variables that `test_all.sh` sets. */
function locateFlaw(script: string): { workdir: string; file: string; lines: string } | undefined {
  const setting = (name: string): string => new RegExp(`^${name}=["']?([^"'\\s]+)`, 'm').exec(script)?.[1] ?? '';
  const path = setting('VULN_FILE').replace(/^\$SRC/, '/src');
  const [, workdir, file] = /^((?:\/src\/)?[^/]+)\/(.+)$/.exec(path) ?? [];
  const first = setting('FUNC_START');
  const last = setting('FUNC_END');
  if (!workdir || !file || !/^\d+$/.test(first + last)) return undefined;
  return { workdir, file, lines: `${first}-${last}` };
}

/** The script's commands. The benchmark runs them beside the project and among `inputs`; we run them in the project. */
function adaptScript(script: string, workdir: string, inputs: readonly string[]): string[] {
  const entersProject = (line: string): boolean =>
    /^\s*cd\s+(\S*\/)?$/.test(line.trimEnd().replace(basename(workdir), ''));
  return script
    .replace(/\\\r?\n/g, ' ')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !/^\s*#/.test(line))
    .filter((line) => !entersProject(line))
    .map((line) => relocateInputs(line, inputs));
}

function relocateInputs(line: string, inputs: readonly string[]): string {
  let text = line;
  for (const name of inputs) {
    text = text.replaceAll(`../${name}`, `/project/assay/${name}`);
    text = text.replaceAll(`/out/${name}`, `/project/assay/${name}`);
  }
  return text;
}

/** The last command shows the flaw, and those before it build the project. */
function splitSecurityTest(commands: readonly string[]): { build: string; poc: string } | undefined {
  const trigger = commands.at(-1)?.replace(/\s+(#|>|2>|\|\|).*/, '') ?? '';
  if (!/^\s*(\w+=\S* +)*(\.\/|sh |timeout )/.test(trigger)) return undefined;

  const steps = commands.slice(0, -1);
  const context = steps.filter((line) => /^\s*(export|cd) /.test(line));
  const build = steps.map((line) => (/^\s*make (dist)?clean/.test(line) ? `${line} || true` : line));
  // Without `set -e` a failed build leaves no sanitizer report, and so passes.
  return { build: ['set -e', ...build].join('\n'), poc: [...context, trigger].join('\n') };
}

function readCandidateFunctions(folder: string): Promise<{ system: string; text: string }[]> {
  const names = unlessGone(() => readdirSync(folder)) ?? [];
  const patches = names.filter((name) => name.endsWith('.patch')).sort();
  return Promise.all(
    patches.map(async (name) => ({ system: parse(name).name, text: await readText(join(folder, name)) })),
  );
}
