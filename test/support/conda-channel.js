import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { findProgram } from '../../src/platform/host/programs.js';
import { serve } from './server.js';
import { workspace } from './workspace.js';

export const HAS_MICROMAMBA = findProgram('micromamba') !== undefined;

const PLACEHOLDER = '/opt/anaconda1anaconda2anaconda3';

/** A `nodejs` whose `node` prints its version. Like a real package, it works only where the client said it would be. */
function buildNode(version) {
  const files = { 'bin/node': `#!/bin/sh\ncat ${PLACEHOLDER}/share/version\n`, 'share/version': `v${version}\n` };
  const index = { name: 'nodejs', version, build: 'test_0', build_number: 0, depends: [], subdir: 'noarch' };
  const relocated = { prefix_placeholder: PLACEHOLDER, file_mode: 'text' };
  const paths = Object.entries(files).map(([path, text]) => ({
    _path: path,
    path_type: 'hardlink',
    size_in_bytes: text.length,
    sha256: createHash('sha256').update(text).digest('hex'),
    ...(path === 'bin/node' && relocated),
  }));
  const folder = workspace();
  folder.write({
    ...files,
    'info/index.json': JSON.stringify(index),
    'info/paths.json': JSON.stringify({ paths, paths_version: 1 }),
  });
  const name = `nodejs-${version}-test_0.tar.bz2`;
  execFileSync('tar', ['-cjf', name, 'bin', 'share', 'info'], { cwd: folder.root });
  const bytes = readFileSync(folder.path(name));
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return { name, bytes, record: { ...index, noarch: 'generic', size: bytes.length, sha256 } };
}

/** A loopback mirror of conda-forge with one release of Node. Set `onDownload` to answer for the package yourself. */
export async function condaChannel(version) {
  const { name, bytes, record } = buildNode(version);
  const channel = { requests: [], onDownload: undefined };
  const address = await serve((request, response) => {
    channel.requests.push(request.url);
    if (basename(request.url) === name) return channel.onDownload ? channel.onDownload(response) : response.end(bytes);
    if (basename(request.url) !== 'repodata.json') return response.writeHead(404).end();
    const packages = request.url.includes('/noarch/') ? { [name]: record } : {};
    response.end(JSON.stringify({ info: { subdir: request.url.split('/').at(-2) }, packages }));
  });
  channel.env = { MAMBA_CHANNEL_ALIAS: address, MAMBA_OFFLINE: 'false', HOME: workspace().root };
  return channel;
}
