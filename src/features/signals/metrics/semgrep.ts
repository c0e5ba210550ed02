import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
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

const EXTENSIONS: Readonly<Record<Language, string>> = {
  c: 'c',
  cpp: 'cpp',
  javascript: 'js',
  typescript: 'ts',
  python: 'py',
  go: 'go',
  java: 'java',
  rust: 'rs',
};

export const NEEDS_SEMGREP = '`scan` needs semgrep. Install it: pipx install semgrep';

export function requireSemgrep(rules: string): void {
  if (!existsSync(rules))
    throw new InputError('no such file or folder of rules; only local rules are used', { file: rules });
  if (!findProgram('semgrep')) throw new MachineError('toolchain-missing', NEEDS_SEMGREP);
}

/** Semgrep only reads the texts, and is told to send nothing. A comment in them cannot silence it. */
export function findingsIn(texts: readonly { text: string; language: Language }[], rules: string): Promise<Findings[]> {
  return withTemporaryFolder(async (folder) => {
    const names = texts.map(({ language }, index) => `${index}.${EXTENSIONS[language]}`);
    for (const [index, { text, language }] of texts.entries())
      writeFileSync(join(folder, names[index] as string), asFile(text, language));
    const flags = [
      '--json',
      '--verbose',
      '--metrics=off',
      '--disable-version-check',
      '--disable-nosem',
      '--no-git-ignore',
      '--no-rewrite-rule-ids',
    ];
    const { stdout, stderr } = await runOnHost('semgrep', ['scan', ...flags, '--config', resolve(rules), ...names], {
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
    return names.map((name) =>
      broken.has(name)
        ? null
        : read.has(name)
          ? results.flatMap(({ path, check_id }) => (path === name ? check_id : []))
          : [],
    );
  });
}

export function compareFindings(before: Findings, after: Findings): Scanned {
  if (!before || !after) return { status: 'unparsed', before, after };
  if (after.some((rule) => before.includes(rule))) return { status: 'remains', before, after };
  return { status: after.length > 0 ? 'introduced' : before.length > 0 ? 'removed' : 'silent', before, after };
}

function asFile(text: string, language: Language): string {
  if (language === 'go') return `package main\n${text}\n`;
  if (language === 'java') return `class Wrapper {\n${text}\n}\n`;
  return language === 'python' && /^[ \t]/.test(text) ? `class Wrapper:\n${text}\n` : `${text}\n`;
}
