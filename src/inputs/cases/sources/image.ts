import { mkdirSync, readFileSync, realpathSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { BUILD_CACHE } from '../../../languages/package-manager.js';
import { MachineError } from '../../../lib/errors.js';
import { ancestorsOf, isWithin, lstatIfThere, removeTree, unlessGone } from '../../../lib/files.js';
import { hashFile } from '../../../lib/hash.js';
import { mustRunOnHost, requireProgram } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import type { UnpackedImage } from '../../../platform/toolchains/image.js';
import type { Source } from './schema.js';

/** In the project: where the image's `writable` folders really are. */
const WRITABLE = `${BUILD_CACHE}/image`;
const NEEDED = ['sh', 'env', 'cp', 'rm', 'xargs', 'cat', 'prlimit', 'setpriv', 'setarch'];

export function isImageArchive(image: string): boolean {
  return /\.tar$/.test(image);
}

/** Unpacks an image as `folder`/root, and moves the project out of it to `folder`/tree. Returns the image's pin. */
export async function unpackImage(source: Source, caseFolder: string, folder: string): Promise<string> {
  const { workdir = '.', hide = [], writable = [] } = source;
  const pin = await pull(source, caseFolder, join(folder, 'layout'));
  const bundle = join(folder, 'bundle');
  await mustRunOnHost('bad-archive', 'umoci', ['unpack', '--rootless', '--image', `${folder}/layout:image`, bundle]);
  const { env = [], cwd = '/' }: { env?: string[]; cwd?: string } = JSON.parse(
    readFileSync(join(bundle, 'config.json'), 'utf8'),
  ).process;
  const root = join(folder, 'root');
  renameSync(join(bundle, 'rootfs'), root);
  // Images keep their tools in root's home, and steps run as nobody.
  await mustRunOnHost('bad-archive', 'chmod', ['-R', 'u+rwX,go+rX,ug-s', root]);
  await Promise.all([removeTree(bundle), removeTree(join(folder, 'layout'))]);

  const project = resolveInImage(root, posix.resolve(cwd, workdir));
  if (project === root || !lstatIfThere(project)?.isDirectory()) {
    throw new MachineError(
      'bad-archive',
      `the image has no project folder ${posix.resolve(cwd, workdir)}; \`workdir\` names it`,
    );
  }
  for (const path of hide) await removeTree(resolveInImage(root, path));
  renameSync(project, join(folder, 'tree'));
  symlinkSync(PROJECT, project);
  moveWritableFolders(root, join(folder, 'tree'), writable);
  writeFileSync(join(folder, 'environment.json'), JSON.stringify(parseEnvironment(env)));
  requireSandboxPrograms(root);
  return pin;
}

/** A step can write only in the project, so these folders move there and leave links behind. */
function moveWritableFolders(root: string, tree: string, writable: readonly string[]): void {
  if (writable.length > 0) mkdirSync(resolveInImage(tree, WRITABLE, true));
  for (const [index, path] of writable.entries()) {
    const place = resolveInImage(root, path, true);
    const moved = join(tree, WRITABLE, String(index));
    if (lstatIfThere(place)) renameSync(place, moved);
    else mkdirSync(moved);
    symlinkSync(`${PROJECT}/${WRITABLE}/${index}`, place);
  }
}

/** From lines of `NAME=VALUE`. The sandbox sets HOME and TERM itself. */
function parseEnvironment(lines: readonly string[]): Record<string, string> {
  const variables = lines.map((line): [string, string] => {
    const equals = line.indexOf('=');
    return [line.slice(0, equals), line.slice(equals + 1)];
  });
  return Object.fromEntries(variables.filter(([name]) => name !== 'HOME' && name !== 'TERM'));
}

function requireSandboxPrograms(root: string): void {
  const lacking = NEEDED.filter((name) => !['/usr/bin', '/bin'].some((bin) => lstatIfThere(join(root, bin, name))));
  if (lacking.length > 0)
    throw new MachineError(
      'bad-archive',
      `the sandbox needs ${lacking.join(', ')} in the image (coreutils, findutils and util-linux)`,
    );
}

/** What `unpackImage` left in a folder. */
export function readUnpackedImage(folder: string, pin: string): UnpackedImage {
  const env = JSON.parse(readFileSync(join(folder, 'environment.json'), 'utf8'));
  return { root: join(folder, 'root'), env, pin };
}

/** The pin of a registry's image is its manifest's digest, and that of an archive is the file's hash. */
export async function pinOfImage(image: string, caseFolder: string): Promise<string> {
  if (isImageArchive(image)) return hashFile(resolve(caseFolder, image), 'sha256', 'hex');
  requireProgram('skopeo', 'image sources');
  const format = ['--no-tags', '--format', '{{.Digest}}'];
  return (
    await mustRunOnHost('fetch-failed', 'skopeo', [
      'inspect',
      `--tls-verify=${needsTls(image)}`,
      ...format,
      `docker://${image}`,
    ])
  )
    .trim()
    .slice('sha256:'.length);
}

async function pull({ image = '', sha256 }: Source, caseFolder: string, layout: string): Promise<string> {
  for (const program of ['skopeo', 'umoci']) requireProgram(program, 'image sources');
  const copy = (from: string): Promise<string> =>
    mustRunOnHost(
      'fetch-failed',
      'skopeo',
      ['copy', '--quiet', `--src-tls-verify=${needsTls(image)}`, from, `oci:${layout}:image`],
      { timeoutSeconds: 4 * 3600 },
    );
  const pin = sha256 && !isImageArchive(image) ? sha256 : await pinOfImage(image, caseFolder);
  if (sha256 && pin !== sha256)
    throw new MachineError('hash-mismatch', `${image} has the sha256 ${pin}, and the case pins ${sha256}`);
  const file = resolve(caseFolder, image);
  if (isImageArchive(image)) await copy(`docker-archive:${file}`).catch(() => copy(`oci-archive:${file}`));
  else await copy(`docker://${image.replace(/:[\w.-]+$/, '')}@sha256:${pin}`);
  return pin;
}

function needsTls(image: string): boolean {
  return !/^(localhost|127\.0\.0\.1)[:/]/.test(image);
}

/** An image's links may point anywhere, so a path through one that leaves it is refused. */
function resolveInImage(root: string, path: string, makesParents = false): string {
  const relative = posix.resolve('/', path).slice(1);
  for (const parent of ancestorsOf(relative).map((ancestor) => join(root, ancestor))) {
    if (!lstatIfThere(parent)) {
      if (makesParents) mkdirSync(parent);
    } else if (!isWithin(realpathSync(root), unlessGone(() => realpathSync(parent)) ?? '/')) {
      throw new MachineError('bad-archive', `${path} goes through a link in the image; name its real path`);
    }
  }
  return join(root, relative);
}
