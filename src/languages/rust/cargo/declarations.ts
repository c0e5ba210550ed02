import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import type { ManifestReader } from '../../unfetched.js';

const SECTION =
  /^[ \t]*\[(?:(?:target\..*\.|workspace\.)?(?:build[-_]|dev[-_])?dependencies|patch\.[\w-]+)(?:\.([\w-]+))?\]/;

export const cargoReader: ManifestReader = { paths: /(^|\/)Cargo\.(toml|lock)$/, declaredIn, findUnmet };

async function findUnmet(needs: readonly string[], base: FileTree): Promise<string[]> {
  const unmet: string[] = [];
  for (const need of needs) if (!(await isLocked(need, base))) unmet.push(need);
  return unmet;
}

/** What a Cargo.toml or Cargo.lock needs from outside the project: `name`, `name@version` and `name/feature`. */
function declaredIn(text: string, path: string): string[] {
  if (path.endsWith('.lock')) return lockedIn(text).map(([name, version]) => `${name}@=${version}`);
  const sections = text.replace(/(^|\s)#.*/g, '').split(/^(?=[ \t]*\[)/m);
  return sections.flatMap((section) => {
    const [head, name] = SECTION.exec(section) ?? [];
    if (head === undefined) return [];
    const body = section.slice(head.length);
    if (name !== undefined) return needsOf(name, body);
    return body.split(/^(?=[ \t]*[\w-]+[ \t]*[=.])/m).flatMap((entry) => {
      const [whole, own] = /^\s*([\w-]+)[ \t]*[=.]/.exec(entry) ?? [];
      return whole && own ? needsOf(own, entry.slice(whole.length)) : [];
    });
  });
}

/** Whether the release that the case has locked meets a `name@version`. */
async function isLocked(need: string, base: FileTree): Promise<boolean> {
  const [name, requirement] = need.split('@');
  if (requirement === undefined) return false;
  const { satisfies } = (await import('semver')).default;
  // To Cargo a bare version is a caret range.
  const range = requirement.split(',').map((part) => part.trim().replace(/^(?=\d[^*]*$)/, '^'));
  return lockedIn(String(fileIn(base, 'Cargo.lock')?.content ?? '')).some(
    ([locked, version]) => locked === name && satisfies(version, range.join(' ')),
  );
}

function needsOf(name: string, settings: string): string[] {
  if (/\bpath\s*=/.test(settings)) return [];
  const values = (pattern: RegExp): string[] => [...settings.matchAll(pattern)].map(([, value = '']) => value);
  const features = values(/(?<![\w-])features\s*=\s*\[([^\]]*)/g).flatMap((list) => list.match(/[\w/+-]+/g) ?? []);
  const versions = values(/(?:^|\bversion\s*=)\s*["']([^"']*)/g);
  const origins = values(/\b(?:git|rev|tag|branch|package|registry)\s*=\s*["']([^"']*)/g);
  return [
    ...(versions.length > 0 ? versions.map((version) => `${name}@${version}`) : [name]),
    // A feature may need crates of its own.
    ...[...features, ...origins].map((detail) => `${name}/${detail}`),
  ];
}

function lockedIn(lock: string): [name: string, version: string][] {
  return [...lock.matchAll(/^name = "(.*)"\r?\nversion = "(.*)"\r?\nsource = /gm)].map(
    ([, name = '', version = '']) => [name, version],
  );
}
