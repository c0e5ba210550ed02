// Chooses the advisories to try, from their records alone.
import { disclosureFilter } from '../../inputs/cases/filter.js';
import { cwesIn } from '../../lib/cwe.js';
import { InputError } from '../../lib/errors.js';
import { byText } from '../../lib/groups.js';
import { findName } from '../../lib/names.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { rankOf } from '../../lib/stats/rank.js';
import { type Advisory, type AffectedPackage, ECOSYSTEMS } from './osv.js';
import type { Entry } from './read-advisories.js';
import type { Mined } from './result.js';

export interface ScreeningOptions {
  /** By OSV's names: PyPI, npm, Go, crates.io or Maven. */
  ecosystems?: readonly string[];
  cwes?: readonly string[];
  /** A day, such as 2025-01-31. An advisory that has no date is left out. */
  disclosedAfter?: string;
  /** Tries only this many, drawn at random. A larger draw with the same seed holds the smaller one. */
  limit?: number;
  seed?: number;
}

type Refusal = [reason: string, detail: string];

/** Embedded malicious code, and its kinds. */
const MALICIOUS_CWES = ['CWE-506', 'CWE-507', 'CWE-508', 'CWE-509', 'CWE-510', 'CWE-511', 'CWE-512', 'CWE-912'];
/** Older records say it only in words. Losing a harmless advisory is the lesser evil. */
const SAYS_MALICIOUS =
  /\b(malware|backdoor|trojan|typo-?squat|protestware)|\b(malicious|compromised) (package|release|version|crate|module)|\b(contain|includ|embedd)\w*\W+(\w+\W+){0,2}malicious code/i;
/** Go's own code is no module. */
const NOT_A_PACKAGE = ['stdlib', 'toolchain'];

/** Gives each advisory that is to be tried, and a result for each that is skipped. */
export function screen(entries: readonly Entry[], options: ScreeningOptions): (Advisory | Mined)[] {
  const { limit = Number.POSITIVE_INFINITY, seed = DEFAULT_SEED } = options;
  const isWanted = filterBy(options);
  // Before the filters, since another record of such a package may lead to its malicious release.
  const malicious = entries.filter(isAdvisory).filter(isMalicious);
  const tainted = new Map(malicious.flatMap((record) => listKeys(record).map((key) => [key, record.id])));
  const firstOfFlaw = new Map<string, string>();

  const wanted = entries.filter((entry) => !isAdvisory(entry) || isWanted(entry));
  const screened: (Advisory | Mined)[] = [];
  let tried = 0;
  for (const entry of options.limit === undefined ? wanted : shuffled(wanted, seed)) {
    if (tried >= limit) break;
    if (!isAdvisory(entry)) {
      screened.push(skipped(entry.id, ['malformed', entry.problem]));
      continue;
    }
    const refusal = findRefusal(entry, tainted) ?? findTwin(entry, firstOfFlaw);
    screened.push(refusal ? skipped(entry.id, refusal) : entry);
    if (refusal) continue;
    for (const name of namesOf(entry)) firstOfFlaw.set(name, entry.id);
    tried++;
  }
  return screened;
}

export function isSupported({ ecosystem, name }: AffectedPackage): boolean {
  return ECOSYSTEMS.has(ecosystem) && !(ecosystem === 'Go' && NOT_A_PACKAGE.includes(name));
}

function isAdvisory(entry: Entry): entry is Advisory {
  return !('problem' in entry);
}

function filterBy({ ecosystems = [], cwes = [], disclosedAfter }: ScreeningOptions): (advisory: Advisory) => boolean {
  const named = ecosystems.map((name) => findName('ecosystem', name, [...ECOSYSTEMS.keys()]));
  const misspelt = cwes.find((cwe) => cwesIn(cwe).length === 0);
  if (misspelt !== undefined) throw new InputError(`--cwe takes ids such as 79 or CWE-79, not ${misspelt}`);
  const weaknesses = cwes.flatMap(cwesIn);
  const isRecent = disclosureFilter(disclosedAfter);
  return (advisory) => {
    if (named.length > 0 && !advisory.packages.some(({ ecosystem }) => named.includes(ecosystem))) return false;
    if (weaknesses.length > 0 && !advisory.cwe.some((cwe) => weaknesses.includes(cwe))) return false;
    return isRecent(advisory);
  };
}

function shuffled(entries: readonly Entry[], seed: number): Entry[] {
  const ranked = entries.map((entry) => ({ entry, rank: rankOf(seed, entry.id) }));
  return ranked.sort((a, b) => byText(a.rank, b.rank)).map(({ entry }) => entry);
}

function isMalicious(advisory: Advisory): boolean {
  const { cwe, categories, summary, details } = advisory;
  if (namesOf(advisory).some((name) => name.startsWith('MAL-'))) return true;
  if (categories.includes('malicious') || cwe.some((one) => MALICIOUS_CWES.includes(one))) return true;
  return SAYS_MALICIOUS.test(`${summary}\n${details}`.replace(/\s+/g, ' '));
}

function namesOf({ id, aliases }: Advisory): string[] {
  return [id, ...aliases];
}

/** Registries take some spellings of a name as one. */
function listKeys(advisory: Advisory): string[] {
  const packages = advisory.packages.map(({ ecosystem, name }) => `${ecosystem} ${name}`);
  return [...namesOf(advisory), ...packages].map((key) => key.toLowerCase().replace(/[-_.]+/g, '-'));
}

function findRefusal(advisory: Advisory, tainted: ReadonlyMap<string, string>): Refusal | undefined {
  if (isMalicious(advisory)) return ['malicious', 'it speaks of a malicious package or release'];
  const [record] = listKeys(advisory).flatMap((key) => tainted.get(key) ?? []);
  if (record !== undefined) return ['malicious', `${record} speaks of a malicious release of its package`];
  if (advisory.isWithdrawn) return ['withdrawn', 'it is withdrawn'];
  const packages = advisory.packages.filter(isSupported);
  if (packages.length === 0) return ['other-ecosystem', `it names no package of ${[...ECOSYSTEMS.keys()].join(', ')}`];
  const hasFix = advisory.commits.length > 0 || packages.some(({ fixes }) => fixes.length > 0);
  return hasFix ? undefined : ['unfixed', 'it names no fixed release and no fix commit'];
}

function findTwin(advisory: Advisory, firstOfFlaw: ReadonlyMap<string, string>): Refusal | undefined {
  const [twin] = namesOf(advisory).flatMap((name) => firstOfFlaw.get(name) ?? []);
  return twin === undefined ? undefined : ['duplicate', `it is the same flaw as ${twin}`];
}

function skipped(advisory: string, [reason, detail]: Refusal): Mined {
  return { advisory, status: 'skipped', reached: 'read', reason, detail };
}
