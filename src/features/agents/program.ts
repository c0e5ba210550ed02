import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';
import { isWithin, lstatIfThere, unlessGone, walk } from '../../lib/files.js';
import { contentKey, sha256 } from '../../lib/hash.js';
import { quote } from '../../lib/shell.js';
import { findProgram } from '../../platform/host/programs.js';
import type { Model } from '../../platform/providers/model.js';
import type { AgentOptions } from './options.js';
import { PRESETS } from './presets.js';

/** An agent, with what of this machine it needs to see. */
export interface Program {
  command: string;
  mounts: string[];
  /** The file that the command starts. It is the agent itself, and no leak whatever it holds. */
  script: string | undefined;
  /** Searched after the case's own tools. */
  bins: string[];
  env: Record<string, string>;
}

const BYPRODUCTS = /(^|\/)(\.git|\.hg|\.svn|__pycache__)$/;
const OUTPUTS = /\.jsonl$|\/report\.(html|md)$/;

/** `forbidden` are the folders that hold answers. */
export function resolveProgram(
  {
    command,
    preset: name,
    mounts = [],
    scriptFolder = '.',
  }: Pick<AgentOptions, 'command' | 'preset' | 'mounts' | 'scriptFolder'>,
  model: Model | undefined,
  forbidden: readonly string[],
): Program {
  if ((command === undefined) === (name === undefined)) throw new InputError('give either --command or --preset');
  const preset = name === undefined ? undefined : PRESETS[requireChoice('preset', name, Object.keys(PRESETS))];
  if (preset) {
    if (!model) throw new InputError(`${name} needs a --model`);
    if (!(preset.providers?.includes(model.provider) ?? true))
      throw new InputError(`${name} does not speak the API of ${model.provider}`);
    if (!findProgram(preset.program))
      throw new InputError(`${name} is not installed: there is no ${preset.program} on the PATH`);
  }
  const holdsAnswers = (path: string): boolean =>
    forbidden.some((folder) => existsSync(folder) && isWithin(realpathSync(folder), realpathSync(path)));
  for (const mount of mounts) {
    if (!existsSync(mount)) throw new InputError('--mount: there is no such file or folder', { file: mount });
    if (holdsAnswers(mount))
      throw new InputError('--mount: it lies in a case, the store or the cache, which hold the answer', {
        file: mount,
      });
  }

  const found: string[] = [];
  // Only the program and its script. Any later word might name the answer.
  const located = command?.replace(/^\s*(?:(?:node|python3?|(?:ba)?sh)\s+)?([\w./@+-]+)/, (whole, word: string) => {
    const isScript = word.includes('/') || whole.trim() !== word;
    const script = resolve(scriptFolder, word);
    if (!isScript || !unlessGone(() => statSync(script).isFile()) || holdsAnswers(script)) return whole;
    found.push(script);
    return whole.slice(0, -word.length) + quote(script);
  });
  const first = preset?.program ?? /^\s*([\w+-]+)(\s|$)/.exec(command ?? '')?.[1];
  const installed = first && !/^(node|python3?)$/.test(first) ? findProgram(first) : undefined;
  const real = installed && realpathSync(installed);
  return {
    command: preset && model ? preset.command(model) : (located as string),
    mounts: [
      ...new Set([
        ...mounts.map((mount) => resolve(mount)),
        ...found,
        ...(installed && real ? findInstallation(installed, real) : []),
      ]),
    ],
    script: found[0],
    bins:
      installed && real ? [existsSync(join(dirname(real), '../pyvenv.cfg')) ? dirname(real) : dirname(installed)] : [],
    env: preset && model ? preset.env(model) : {},
  };
}

/** An agent is another agent once its script changes, or a file in a folder that the user mounts. */
export function contentOfScripts(
  program: Program,
  { mounts = [], out }: Pick<AgentOptions, 'mounts' | 'out'>,
  hidden: readonly string[],
): string[] {
  const folders = mounts.map((mount) => resolve(mount));
  // What we write ourselves must not make each run a new one.
  const isOurs = (path: string): boolean =>
    path === resolve(out) || (dirname(path) === dirname(resolve(out)) && OUTPUTS.test(path));
  const fingerprint = (folder: string): string => {
    const enters = (path: string): boolean => !BYPRODUCTS.test(path) && !hidden.includes(join(folder, path));
    const files = [...walk(folder, enters)].filter(
      ({ path, kind }) => !kind.isDirectory() && !isOurs(join(folder, path)),
    );
    // Folders can be too large to read.
    return contentKey(
      files.map(({ path }) => {
        const stats = lstatIfThere(join(folder, path));
        return [path, stats?.size, stats?.mtimeMs];
      }),
    );
  };
  return program.mounts.flatMap((path) => {
    if (statSync(path).isFile()) return sha256(readFileSync(path));
    return folders.includes(path) ? fingerprint(path) : [];
  });
}

/** A Python program needs its environment, and a Node program its package. */
function findInstallation(program: string, real: string): string[] {
  if (isWithin('/usr', real)) return [];
  const environment = dirname(dirname(real));
  const settings = unlessGone(() => readFileSync(join(environment, 'pyvenv.cfg'), 'utf8'));
  const interpreter = settings && dirname(dirname(realpathSync(join(environment, 'bin/python'))));
  if (interpreter) return isWithin('/usr', interpreter) ? [environment] : [environment, interpreter];
  const nodePackage = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(real)?.[0];
  return [nodePackage ?? program];
}
