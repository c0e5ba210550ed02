import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { create } from 'tar';
import { findProgram } from '../../dist/platform/host/programs.js';
import { serve } from './server.js';
import { writeFiles } from './workspace.js';

export const CAN_UNPACK_IMAGES = ['skopeo', 'umoci'].every((program) => findProgram(program));

const PROGRAMS = 'sh bash env cp rm rmdir mkdir chmod xargs cat ls grep sed touch prlimit setpriv setarch'.split(' ');
const digestOf = (content) => `sha256:${createHash('sha256').update(content).digest('hex')}`;

/** Makes an image of a few of this machine's programs and `files`, and serves it from a registry on loopback. */
export async function serveImage(folder, files, config = {}) {
  const copy = (from, to = from) => {
    mkdirSync(dirname(join(folder, to)), { recursive: true });
    copyFileSync(from, join(folder, to));
  };
  for (const name of PROGRAMS) {
    const program = findProgram(name, '/usr/bin:/bin');
    copy(program, `/usr/bin/${name}`);
    for (const library of String(execFileSync('ldd', [program])).match(/\/\S+/g)) copy(library);
  }
  symlinkSync('usr/bin', join(folder, 'bin'));
  writeFiles(folder, { 'etc/image-name': 'made by the test\n', ...files });
  await create({ cwd: folder, file: `${folder}.layer` }, ['.']);

  const plain = readFileSync(`${folder}.layer`);
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
  const settings = JSON.stringify({
    architecture,
    os: 'linux',
    config,
    rootfs: { type: 'layers', diff_ids: [digestOf(plain)] },
  });
  const blobs = [Buffer.from(settings), gzipSync(plain, { level: 1 })];
  const [configuration, layer] = ['config.v1+json', 'layer.v1.tar+gzip'].map((type, index) => ({
    mediaType: `application/vnd.oci.image.${type}`,
    digest: digestOf(blobs[index]),
    size: blobs[index].length,
  }));
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const manifest = JSON.stringify({ schemaVersion: 2, mediaType, config: configuration, layers: [layer] });
  const address = await serve(({ url }, response) => {
    const blob = blobs.find((content) => url.endsWith(digestOf(content)));
    if (url.includes('/manifests/')) response.setHeader('content-type', mediaType).end(manifest);
    else response.writeHead(blob || url === '/v2/' ? 200 : 404).end(blob);
  });
  return { image: `${new URL(address).host}/project:latest`, sha256: digestOf(manifest).slice('sha256:'.length) };
}
