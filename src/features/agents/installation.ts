import { closeSync, existsSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin, lstatIfThere } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { findProgram, runOnHost } from '../../platform/host/programs.js';

/** What of this machine a program on the PATH needs, and how it starts. */
export interface Installation {
  mounts: string[];
  /** Searched after the case's own tools. */
  bins: string[];
  /** What its name stands for in the sandbox. Installers put a link on the PATH, whose folder is not mounted. */
  launcher?: { name: string; words: string[] };
}

export const NO_INSTALLATION: Installation = { mounts: [], bins: [] };

/** Each puts a shim on the PATH in place of a program, and answers `which NAME` with the program itself. */
const VERSION_MANAGERS = ['pyenv', 'nodenv', 'asdf', 'mise'];
const HEAD_BYTES = 1024;

export async function findInstallation(name: string): Promise<Installation> {
  const onPath = findProgram(name);
  if (!onPath) return NO_INSTALLATION;
  const real = realpathSync(await resolveShim(onPath));
  const shebang = readShebang(real);
  const python = join(dirname(real), 'python3');
  const isSystemProgram = isWithin('/usr', real);

  if (/python/.test(shebang) && existsSync(python) && (!isSystemProgram || isInVirtualEnvironment(real))) {
    // Isolated, so that the agent's own Python does not import the project's packages. Its commands still do.
    const launcher = { name, words: [python, '-I', real] };
    return { mounts: listPythonPaths(python), bins: [dirname(real)], launcher };
  }
  const mounts = isSystemProgram ? [] : [findNodeModules(real) ?? real];
  // The case's own Node may be too old for the agent.
  if (/\bnode\b/.test(shebang)) return { mounts, bins: [], launcher: { name, words: [process.execPath, real] } };
  if (isSystemProgram && isWithin('/usr', realpathSync(dirname(onPath)))) return { mounts, bins: [dirname(onPath)] };
  return { mounts, bins: [], launcher: { name, words: [real] } };
}

async function resolveShim(program: string): Promise<string> {
  if (basename(dirname(program)) !== 'shims') return program;
  const home = basename(dirname(dirname(program)));
  const manager = VERSION_MANAGERS.find((name) => home.includes(name) && findProgram(name));
  if (!manager) return program;
  const { ok, stdout } = await runOnHost(manager, ['which', basename(program)], { cwd: process.cwd() });
  return ok ? stdout.trim() : program;
}

/** With the next line, where pip and uv name an interpreter whose path is too long for the first. Empty for a binary. */
function readShebang(program: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(program, 'r');
  try {
    const [first = '', second = ''] = head.toString('utf8', 0, readSync(descriptor, head)).split('\n');
    if (!first.startsWith('#!')) return '';
    return second.startsWith("'''exec'") ? second : first;
  } finally {
    closeSync(descriptor);
  }
}

function isInVirtualEnvironment(program: string): boolean {
  return existsSync(join(prefixOf(program), 'pyvenv.cfg'));
}

/** The environment, and its interpreter under each name that the links use: uv reaches it through a linked folder. */
function listPythonPaths(python: string): string[] {
  const environment = prefixOf(python);
  const interpreter = prefixOf(realpathSync(python));
  const onTheWay = followLinks(python)
    .filter((link) => !isWithin(environment, link))
    .map((link) => (realpathSync(prefixOf(link)) === interpreter ? prefixOf(link) : link));
  return distinct([environment, ...onTheWay, interpreter]).filter((path) => !isSystemPath(path));
}

function isSystemPath(path: string): boolean {
  return path === '/' || isWithin('/usr', path) || isWithin('/bin', path);
}

function followLinks(path: string): string[] {
  if (!lstatIfThere(path)?.isSymbolicLink()) return [path];
  return [path, ...followLinks(resolve(dirname(path), readlinkSync(path)))];
}

function prefixOf(program: string): string {
  return dirname(dirname(program));
}

/** `npm install -g` keeps a package's dependencies inside it. Other ways to install put them beside it. */
function findNodeModules(program: string): string | undefined {
  const [globalPackage] = /^.*?\/lib\/node_modules\/(@[^/]+\/)?[^/]+/.exec(program) ?? [];
  return globalPackage ?? /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
}
