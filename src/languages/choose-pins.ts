import type { FileTree } from '../lib/diff/changes.js';
import { distinct } from '../lib/groups.js';
import { hostProvider } from '../platform/toolchains/host.js';
import { compareVersions, versionIn } from '../platform/toolchains/pin.js';
import { findVersion } from '../platform/toolchains/pinned.js';
import { PACKS } from './index.js';
import type { Language } from './language.js';
import type { PinRules } from './pin-rules.js';
import type { Pins } from './toolchains.js';
import { readWrittenVersion } from './version-files.js';

/** Projects take about this long to work with a new series. */
const ADOPTION_MILLISECONDS = 180 * 24 * 3600 * 1000;
const MOST_TRIED = 4;

/** The pins in a project's version files, such as `.nvmrc`. The first tree that names a tool decides. */
export function readVersionFiles(language: Language, trees: readonly FileTree[]): Pins {
  const entries = PACKS[language].pins.flatMap((rules) => {
    const [written] = trees.flatMap((tree) => readWrittenVersion(rules, tree) ?? []);
    const series = seriesNamed(rules, written);
    return series === undefined ? [] : [[rules.name, series]];
  });
  return Object.fromEntries(entries);
}

/** Pins for the language's own tool, the most likely first. `date` is when the project was released. */
export async function listLikelyPins(language: Language, tree: FileTree, date: Date | undefined): Promise<Pins[]> {
  const rules = PACKS[language].pins[0] as PinRules;
  const isSupported = (await rules.readSupport?.(tree)) ?? ((): boolean => true);
  const onHost = await findSeriesOnHost(rules);
  const byDate = orderByDate(rules, date).filter(isSupported);
  const hosts = onHost !== undefined && isSupported(onHost) ? [onHost] : [];
  // The host's needs no download, so it goes first unless it is newer than the project.
  const isHostFirst = date === undefined || compareVersions(onHost ?? '', byDate[0] ?? '') <= 0;
  const order = [
    seriesNamed(rules, readWrittenVersion(rules, tree)),
    ...(isHostFirst ? hosts : []),
    byDate[0],
    ...hosts,
    ...byDate,
  ];
  const likely = distinct(order.filter((series) => series !== undefined)).slice(0, MOST_TRIED);
  return likely.length > 0 ? likely.map((series) => ({ [rules.name]: series })) : [{}];
}

/** Empty when the project supports the host's version of the language's own tool, or says nothing. */
export async function findSupportedPin(language: Language, tree: FileTree): Promise<Pins> {
  const rules = PACKS[language].pins[0] as PinRules;
  const isSupported = await rules.readSupport?.(tree);
  const onHost = await findSeriesOnHost(rules);
  if (!isSupported || onHost === undefined || isSupported(onHost)) return {};
  const series = orderByDate(rules).find(isSupported);
  return series === undefined ? {} : { [rules.name]: series };
}

async function findSeriesOnHost(rules: PinRules): Promise<string | undefined> {
  const host = await hostProvider.resolve([{ ...rules.program, isOptional: true }]);
  return seriesNamed(rules, await findVersion(rules, host));
}

/** The series of that time, then older ones, then newer ones. */
function orderByDate({ series = [] }: PinRules, date: Date = new Date()): string[] {
  const wasInUse = (month: string): boolean => Date.parse(month) + ADOPTION_MILLISECONDS <= date.getTime();
  const older = series.filter(([, month]) => wasInUse(month)).toReversed();
  const newer = series.filter(([, month]) => !wasInUse(month));
  return [...older, ...newer].map(([version]) => version);
}

/** Undefined for a word that names no version, such as `stable`, `lts/*` or `nightly-2024-01-01`. */
function seriesNamed(rules: PinRules, written = ''): string | undefined {
  if (/^(nightly|beta|pypy|(mini|ana)conda|miniforge|ref:|path:)/.test(written)) return undefined;
  // A vendor's name may stand first, as in temurin-17.0.2.
  const version = versionIn(rules, written.replace(/^[a-z][\w-]*-(?=\d)/i, ''));
  return version?.split('.').slice(0, rules.seriesLength).join('.');
}
