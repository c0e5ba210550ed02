import semver from 'semver';

/** Of semantic versions, the newest stable one below `limit`. */
export function newestBelow(versions: readonly string[], limit: string): string | undefined {
  const stable = versions.filter((version) => semver.prerelease(version) === null);
  return semver.maxSatisfying(stable, `<${limit}`) ?? undefined;
}
