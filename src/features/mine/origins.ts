// Finds the vulnerable and the fixed code of an advisory.
import { isAbsolute } from 'node:path';
import semver from 'semver';
import { fetchSource } from '../../inputs/cases/sources/index.js';
import type { SourceAt } from '../../inputs/cases/sources/mirrors.js';
import type { Source } from '../../inputs/cases/sources/schema.js';
import { languageOfPath } from '../../languages/index.js';
import { REGISTRIES, type RegistryName } from '../../languages/registries.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { countWhere } from '../../lib/groups.js';
import { isAddress } from '../../platform/fetch/git.js';
import { requireTimeLeft } from '../../platform/host/deadline.js';
import { USER_CLIENTS } from '../../platform/toolchains/clients.js';
import { pinnedSources, splitChanges } from '../authoring/index.js';
import { type Advisory, type AffectedPackage, ECOSYSTEMS, type FixCommit } from './osv.js';
import { Dropped } from './result.js';
import { isSupported } from './screening.js';

export interface Origin {
  sources: [vulnerable: Source, fixed: Source];
  /** It holds no other work than the fix, and no part of the fix lies elsewhere. */
  isWholeFix: boolean;
  hasTests: boolean;
}

export interface OriginRules {
  sourceAt: SourceAt;
  /** Whether a repository that has no mirror may be asked. */
  asksHosts: boolean;
  /** Whether a repository may be a folder of this machine. */
  readsThisDisk: boolean;
  /** The most source files that a project may have. */
  maxFiles: number;
}

/** The fix commit if it brings a test, or else the releases. With several commits, no one of them need be the fix. */
export async function findOrigin(advisory: Advisory, rules: OriginRules): Promise<Origin> {
  const [commit, ...others] = advisory.commits;
  const releases = chooseReleases(advisory);
  const ways = [
    commit && (others.length === 0 || !releases) && (() => fetchCommit(commit, rules)),
    releases && (() => fetchReleases(releases)),
  ];
  const failures: (MachineError | Dropped)[] = [];
  let untested: Origin | undefined;
  for (const fetchSources of ways.filter((way) => typeof way === 'function')) {
    try {
      const origin = await describeOrigin(await fetchSources(), rules.maxFiles);
      if (origin.hasTests) return origin;
      untested = origin;
    } catch (error) {
      requireTimeLeft();
      if (!(error instanceof MachineError || error instanceof Dropped)) throw error;
      failures.push(error);
    }
  }
  const fault = failures.findLast((error) => error instanceof MachineError);
  // A commit that could not be had may still bring the test that the releases lack.
  if (untested && !fault && (untested.isWholeFix || failures.length === 0)) return untested;
  const failure = fault ?? failures.at(-1);
  throw failure ?? new Dropped('no-source', 'it names no commit, and no tagged release that can hold tests');
}

async function describeOrigin(sources: Origin['sources'], maxFiles: number): Promise<Origin> {
  const [vulnerable, fixed] = sources;
  const before = folderTree((await fetchSource(vulnerable, '.')).folder);
  const after = folderTree((await fetchSource(fixed, '.')).folder);
  const count = countWhere(after.paths(), (path) => languageOfPath(path) !== undefined);
  if (count > maxFiles) throw new Dropped('too-large', `it has ${count} source files, and --max-files is ${maxFiles}`);
  const { source, tests, inline } = await splitChanges(before, after);
  const hasTests = source.length > 0 && tests.length + inline.length > 0;
  return { sources, isWholeFix: fixed.git !== undefined, hasTests };
}

async function fetchCommit(
  { repository, commit }: FixCommit,
  { sourceAt, asksHosts, readsThisDisk }: OriginRules,
): Promise<Origin['sources']> {
  const isLocal = isAbsolute(repository) || /^\s*file:/i.test(repository);
  const isUsable = isLocal ? readsThisDisk : isAddress(repository) && !repository.startsWith('-');
  if (!isUsable) throw new Dropped('no-source', `its repository is no address: ${repository}`);
  const fixed = sourceAt(repository, commit);
  if (!asksHosts && !fixed.mirror) throw new Dropped('no-source', `there is no mirror of ${repository}`);
  const { pin: hash = commit } = await fetchSource(fixed, '.');
  return [sourceAt(repository, `${hash}^`), sourceAt(repository, hash)];
}

type Releases = AffectedPackage['fixes'][number] & { registry: RegistryName; name: string };

/** Of several lines of releases, the last whose fix is a patch release: that holds the least other work. */
function chooseReleases({ packages }: Advisory): Releases | undefined {
  const all = packages.filter(isSupported).flatMap(({ ecosystem, name, fixes }) => {
    const registry = ECOSYSTEMS.get(ecosystem) as RegistryName;
    const prefix = registry === 'go' ? 'v' : '';
    return fixes.map(({ introduced, fixed }) => ({ registry, name, introduced, fixed: prefix + fixed }));
  });
  const usable = all.filter(({ registry, name, fixed }) => {
    const { spelling, findVersionBefore } = REGISTRIES[registry];
    return findVersionBefore !== undefined && spelling.test(`${name}@${fixed}`);
  });
  return usable.findLast(({ fixed }) => (semver.coerce(fixed)?.patch ?? 0) > 0) ?? usable.at(-1);
}

async function fetchReleases({ registry, name, introduced, fixed }: Releases): Promise<Origin['sources']> {
  const last = await REGISTRIES[registry].findVersionBefore?.(name, fixed, USER_CLIENTS);
  if (last === undefined || isOlder(last, introduced))
    throw new Dropped('no-source', `the registry has the source of no stable ${name} with the flaw before ${fixed}`);
  return pinnedSources({ from: `${registry}:${name}@${last}`, to: fixed }, '.');
}

function isOlder(version: string, other: string): boolean {
  return semver.lt(semver.coerce(version) ?? '0.0.0', semver.coerce(other) ?? '0.0.0');
}
