import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKS } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { InputError, MachineError } from '../../../lib/errors.js';
import { withTemporaryFolder } from '../../../platform/host/cache.js';
import { findProgram, lastLines, runOnHost } from '../../../platform/host/programs.js';
import type { Findings, Scanned } from '../../../store/static-results.js';

interface SemgrepOutput {
  results: { path: string; check_id: string }[];
  errors: { path?: string; level?: string; message?: string }[];
  paths: { scanned: string[] };
}

const FLAGS = [
  '--json',
  '--verbose',
  '--metrics=off',
  '--disable-version-check',
  '--disable-nosem',
  '--no-git-ignore',
  '--no-rewrite-rule-ids',
];

export const NEEDS_SEMGREP = '`scan` needs semgrep. Install it: pipx install semgrep';

export function requireSemgrep(rules: string): void {
  if (!existsSync(rules))
    throw new InputError('no such file or folder of rules; only local rules are used', { file: rules });
  if (!findProgram('semgrep')) throw new MachineError('toolchain-missing', NEEDS_SEMGREP);
}

/** Semgrep only reads the texts, and is told to send nothing. A comment in them cannot silence it. */
export function findingsIn(texts: readonly { text: string; language: Language }[], rules: string): Promise<Findings[]> {
  return withTemporaryFolder(async (folder) => {
    const names = texts.map(({ language }, index) => `${index}.${PACKS[language].syntax.fileExtension}`);
    for (const [index, { text, language }] of texts.entries())
      writeFileSync(join(folder, names[index] as string), asFile(text, language));
    const { stdout, stderr } = await runOnHost('semgrep', ['scan', ...FLAGS, '--config', resolve(rules), ...names], {
      cwd: folder,
      timeoutSeconds: 3600,
    });
    if (!stdout.startsWith('{')) throw new MachineError('semgrep-failed', `semgrep failed: ${lastLines(stderr, 3)}`);
    const { results, errors, paths }: SemgrepOutput = JSON.parse(stdout);
    const fatal = errors.find(({ path, level }) => level === 'error' && !names.includes(path ?? ''));
    if (fatal)
      throw new InputError(`semgrep refuses these rules: ${lastLines(fatal.message ?? '', 3)}`, { file: rules });
    const read = new Set(paths.scanned);
    const broken = new Set(errors.map(({ path }) => path));
    return names.map((name) => {
      if (broken.has(name)) return null;
      if (!read.has(name)) return [];
      return results.filter(({ path }) => path === name).map(({ check_id }) => check_id);
    });
  });
}

export function compareFindings(before: Findings, after: Findings): Scanned {
  if (!before || !after) return { status: 'unparsed', before, after };
  if (after.some((rule) => before.includes(rule))) return { status: 'remains', before, after };
  if (after.length > 0) return { status: 'introduced', before, after };
  return { status: before.length > 0 ? 'removed' : 'silent', before, after };
}

function asFile(text: string, language: Language): string {
  const wrapped = PACKS[language].syntax.wrapFunction?.(text) ?? text;
  return `${wrapped}\n`;
}
