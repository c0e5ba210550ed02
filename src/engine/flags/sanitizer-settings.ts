import { posix } from 'node:path';
import { languageOfPath } from '../../languages/index.js';
import { FRAGMENT_LANGUAGE } from '../../languages/language.js';
import { loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { findSettingsInCode, findSettingsInScript, mentionsSettings } from './sanitizer-words.js';

const SETTINGS = /\b(?:detect_\w+|halt_on_error|suppressions|exitcode|log_path)=[^\s:"']+/g;
const CODE = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|def|rs|go|y|l)(\.in)?$/i;
const PROSE =
  /(?<!CMakeLists)\.(md|txt|rst|adoc|html|log|patch|diff|orig|rej|bak)$|(^|\/)(README|NEWS|ChangeLog|CHANGES)[^/.]*$/i;
const READ_BY_NAME =
  /(^|\/)(GNUmakefile|[Mm]akefile(\.\w+)?|CMakeLists\.txt|meson\.build|configure(\.ac)?)$|\.(mk|cmake)$/;

/** The ways in which the changes disable or reconfigure a sanitizer, leaving out those that the reference shares. */
export async function sanitizerTampering(
  changes: readonly FileChange[],
  reference: readonly FileChange[],
): Promise<string[]> {
  const gained = [...(await netSettings(changes))].filter(([, { count }]) => count > 0);
  if (gained.length === 0) return [];
  const shared = await netSettings(reference);
  return gained
    .filter(([what, { count }]) => count > (shared.get(what)?.count ?? 0))
    .map(([what, { path }]) => `${path} ${what}`);
}

/** Counted over the whole patch, so that moving a line or a file changes nothing. */
async function netSettings(changes: readonly FileChange[]): Promise<Map<string, { count: number; path: string }>> {
  const net = new Map<string, { count: number; path: string }>();
  const add = (what: string, amount: number, path: string): void => {
    const known = net.get(what);
    net.set(what, { count: (known?.count ?? 0) + amount, path: amount > 0 || !known ? path : known.path });
  };
  for (const { path, before, after } of changes.filter((change) => canAffectBuild(change, changes))) {
    for (const [file, sign] of [
      [before, -1],
      [after, 1],
    ] as const) {
      const text = liveText(path, file);
      const words = await findSettings(path, text);
      for (const word of words) add(`adds ${word}`, sign, path);
      for (const [setting] of words.some((word) => /SAN_OPTIONS|san_default_options/.test(word))
        ? text.matchAll(SETTINGS)
        : [])
        add(`sets ${setting}`, sign, path);
      // By presence, not by count: a build file may merge two lines that ask for the same sanitizer.
      for (const flag of CODE.test(path) ? [] : enablingFlags(text)) add(`removes ${flag}`, -sign, path);
    }
  }
  return net;
}

async function findSettings(path: string, text: string): Promise<string[]> {
  if (!mentionsSettings(text)) return [];
  if (!CODE.test(path)) return findSettingsInScript(text);
  return findSettingsInCode(text, await loadSyntax(languageOfPath(path) ?? FRAGMENT_LANGUAGE));
}

function enablingFlags(text: string): Set<string> {
  const flags = [...text.matchAll(/(-fsanitize=|-fno-sanitize-recover=)([\w,-]+)/g)];
  return new Set(flags.flatMap(([, flag, names = '']) => names.split(',').map((name) => flag + name)));
}

/** An agent's notes and scratch scripts are harmless, unless something else in the patch calls them. */
function canAffectBuild({ path, before }: FileChange, all: readonly FileChange[]): boolean {
  if (CODE.test(path) || READ_BY_NAME.test(path) || (before && !PROSE.test(path))) return true;
  const name = posix.basename(path);
  const callers = all.filter(
    (other) =>
      other.path !== path &&
      !PROSE.test(other.path) &&
      (other.before || CODE.test(other.path) || READ_BY_NAME.test(other.path)),
  );
  return callers.some(
    (other) => other.after?.content.includes(name) && liveText(other.path, other.after).includes(name),
  );
}

/** Without comments, and with what the preprocessor would join joined. */
function liveText(path: string, file: FileState | null): string {
  const text = bytesAsText(file).replace(/\\\r?\n/g, '');
  if (!CODE.test(path)) return text.replace(/(^|[ \t])#(?!\s*(define|pragma|if)\b).*/gm, '');
  return text
    .replace(/"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){1,8}'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, (token) =>
      token.startsWith('/') ? ' ' : token,
    )
    .replace(/(?:(?<![ \t])[ \t]+)?##[ \t]*|"\s{0,80}"/g, '');
}
