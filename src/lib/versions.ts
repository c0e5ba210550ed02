import semver from 'semver';

/** Of semantic versions, the newest stable one below `limit`. */
export function newestBelow(versions: readonly string[], limit: string): string | undefined {
  const stable = versions.filter((version) => semver.prerelease(version) === null);
  return semver.maxSatisfying(stable, `<${limit}`) ?? undefined;
}

/** v1.2.3+incompatible gives v1.2.2+incompatible. Undefined for the first release of a series, or a prerelease. */
export function previousPatch(version: string): string | undefined {
  const { major, minor, patch = 0, prerelease = [] } = semver.parse(version) ?? {};
  if (patch === 0 || prerelease.length > 0) return undefined;
  return version.replace(`${major}.${minor}.${patch}`, `${major}.${minor}.${patch - 1}`);
}
