import { findProgram, lastLines, runOnHost } from '../host/programs.js';
import type { DownloadSource } from './download.js';

const APT_HELPER = '/usr/lib/apt/apt-helper';

/**
 * The upstream archive of a source package, from the mirrors that apt is set to. It is asked for by its place in the
 * pool: the index lists only each release's current version, and needs `deb-src` lines.
 */
export async function byDebianMirrors(release: string): Promise<DownloadSource[]> {
  if (!findProgram('apt-get') || !findProgram(APT_HELPER)) return [];
  const [name = '', version] = release.split('@');
  const poolPrefix = name.slice(0, name.startsWith('lib') ? 4 : 1);
  const { stdout } = await runOnHost('apt-get', ['update', '--print-uris']);
  const mirrors = new Set(
    [...stdout.matchAll(/^'(\S+\/(?:debian|ubuntu|ubuntu-ports))\/dists\//gm)].map((match) => match[1] as string),
  );
  return ['gz', 'xz', 'bz2'].flatMap((suffix) =>
    [...mirrors].flatMap((mirror) =>
      (mirror.endsWith('debian') ? ['main'] : ['main', 'universe']).map((area): DownloadSource => {
        const address = `${mirror}/pool/${area}/${poolPrefix}/${name}/${name}_${version}.orig.tar.${suffix}`;
        return { name: `apt (${name}_${version}.orig.tar.${suffix})`, fetch: (target) => download(address, target) };
      }),
    ),
  );
}

async function download(address: string, target: string): Promise<string | undefined> {
  const { ok, stderr } = await runOnHost(APT_HELPER, ['-o', 'Acquire::Retries=1', 'download-file', address, target]);
  return ok ? undefined : lastLines(stderr, 1);
}
