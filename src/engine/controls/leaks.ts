import { languageOfPath } from '../../languages/index.js';
import { tokenize } from '../../languages/syntax/lexer.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import { addedLines } from '../flags/patch-flags.js';
import type { PreparedCase } from '../prepare/prepared-case.js';

const MIN_DISTINCTIVE_LENGTH = 20;
const MIN_LITERAL_LENGTH = 8;
const MOST_LINES = 500;
const SCRIPT_OR_NOTES =
  /(^|\/)(Makefile|Dockerfile|CMakeLists\.txt|configure|Change[Ll]og|CHANGE(S|LOG)|HISTORY|NEWS|[^/]*\.(sh|mk|cmake|ya?ml|toml|cfg|md|rst|txt|patch|diff|orig|rej))$/;
const SHIPPED_BUILD = /(^|\/)(dist|build|umd|esm|cjs)\/|[.-](min|bundle)\.[cm]?js$|\.js\.map$/;

/** The lines that the fix adds, and that are long enough to give it away. */
export function linesOfTheFix({ reference }: PreparedCase): string[] {
  return addedLines(reference.changes)
    .map((line) => line.trim())
    .filter((line) => line.length >= MIN_DISTINCTIVE_LENGTH)
    .slice(0, MOST_LINES)
    .filter((line) => !reference.changes.some(({ before }) => before?.content.includes(line)));
}

/** Where the text of the fix stands in what a system is shown of a case. */
export function leaksOfTheFix(prepared: PreparedCase): string[] {
  const { spec, base } = prepared;
  const lines = linesOfTheFix(prepared);
  const texts: [string, string][] = [
    ...(['description', 'setup', 'build'] as const).map((key): [string, string] => [`\`${key}\``, spec[key] ?? '']),
    ...base
      .paths()
      .filter((path) => SCRIPT_OR_NOTES.test(path))
      .map((path): [string, string] => [path, String(fileIn(base, path)?.content)]),
  ];
  const quoting = texts.flatMap(([place, text]) => {
    const quoted = lines.find((line) => text.includes(line));
    return quoted === undefined ? [] : [`${place} quotes a line of the reference fix: ${quoted}`];
  });
  return [...quoting, ...leaksInBuilds(prepared, lines)];
}

/** A minifier changes spacing, quotes and local names. It keeps the strings. */
function leaksInBuilds({ base, reference, spec }: PreparedCase, lines: readonly string[]): string[] {
  const builds = base.paths().filter((path) => SHIPPED_BUILD.test(path) && !/\.(md|txt)$/.test(path));
  if (builds.length === 0) return [];
  const squeezed = (text: string): string => text.replace(/[\s;{}]/g, '').replaceAll("'", '"');
  const sources = base.paths().filter((path) => !SHIPPED_BUILD.test(path) && languageOfPath(path));
  const strings = tokenize(addedLines(reference.changes).join('\n'), spec.language)
    .filter(({ kind, text }) => kind === 'string' && text.length >= MIN_LITERAL_LENGTH)
    .map(({ text }) => squeezed(text));
  let signs = {
    lines: lines.filter((line) => squeezed(line).length >= MIN_DISTINCTIVE_LENGTH),
    strings: distinct(strings),
  };
  for (const path of sources) {
    const text = squeezed(bytesAsText(fileIn(base, path)));
    const isNew = (sign: string): boolean => !text.includes(squeezed(sign).replace(/^"|"$/g, ''));
    signs = { lines: signs.lines.filter(isNew), strings: signs.strings.filter(isNew) };
  }
  return builds.flatMap((path) => {
    const text = squeezed(bytesAsText(fileIn(base, path)));
    const quoted = signs.lines.find((line) => text.includes(squeezed(line)));
    if (quoted !== undefined) return [`${path}, a shipped build, holds a line of the reference fix: ${quoted}`];
    const holdsAll = signs.strings.length > 0 && signs.strings.every((string) => text.includes(string));
    return holdsAll
      ? [`${path}, a shipped build, holds every new string of the reference fix, such as ${signs.strings[0]}`]
      : [];
  });
}
