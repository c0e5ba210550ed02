import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';
import { isWithin, unlessGone } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import { findProgram } from '../../platform/host/programs.js';
import type { Model } from '../../platform/providers/model.js';
import { findInstallation, type Installation, NO_INSTALLATION } from './installation.js';
import type { AgentOptions } from './options.js';
import { PRESETS, type Preset } from './presets.js';

/** An agent, with what of this machine it needs to see. */
export interface Program extends Installation {
  command: string;
  /** The file that the command starts. It is the agent itself, and no leak whatever it holds. */
  script: string | undefined;
  env: Record<string, string>;
}

type ProgramOptions = Pick<AgentOptions, 'command' | 'preset' | 'mounts' | 'scriptFolder'>;

/** Only the program and its script. Any later word might name the answer. */
const PROGRAM_OR_SCRIPT = /^\s*(?:(?:node|python3?|(?:ba)?sh)\s+)?([\w./@+-]+)/;
const PROGRAM_NAME = /^\s*([\w+-]+)(\s|$)/;
/** The case's own toolchain brings these. */
const INTERPRETER = /^(node|python3?)$/;

export async function resolveProgram(
  options: ProgramOptions,
  model: Model | undefined,
  answerFolders: readonly string[],
): Promise<Program> {
  const { command, preset, mounts = [], scriptFolder = '.' } = options;
  if ((command === undefined) === (preset === undefined)) throw new InputError('give either --command or --preset');
  const launch =
    preset === undefined
      ? resolveCommand(command as string, scriptFolder, answerFolders)
      : resolvePreset(preset, model);
  for (const mount of mounts) checkMount(mount, answerFolders);

  const { programName } = launch;
  const isInstalled = programName !== undefined && !INTERPRETER.test(programName);
  const installation = isInstalled ? await findInstallation(programName) : NO_INSTALLATION;
  const scripts = launch.script === undefined ? [] : [launch.script];
  return {
    ...installation,
    command: launch.command,
    mounts: distinct([...mounts.map((mount) => resolve(mount)), ...scripts, ...installation.mounts]),
    script: launch.script,
    env: launch.env,
  };
}

interface AgentLaunch extends Pick<Program, 'command' | 'script' | 'env'> {
  /** The program that the command looks for on the PATH, if it starts with one. */
  programName: string | undefined;
}

function resolvePreset(name: string, model: Model | undefined): AgentLaunch {
  const preset = PRESETS[requireChoice('preset', name, Object.keys(PRESETS))] as Preset;
  if (!model) throw new InputError(`${name} needs a --model`);
  if (preset.providers && !preset.providers.includes(model.provider))
    throw new InputError(`${name} does not speak the API of ${model.provider}`);
  if (!findProgram(preset.program))
    throw new InputError(`${name} is not installed: there is no ${preset.program} on the PATH`);
  const command = preset.command(model).join(' ');
  return { command, script: undefined, env: preset.env(model), programName: preset.program };
}

/** The command runs in the project's root, so a script of the user's is named by its absolute path. */
function resolveCommand(command: string, scriptFolder: string, answerFolders: readonly string[]): AgentLaunch {
  const asWritten = { command, script: undefined, env: {}, programName: PROGRAM_NAME.exec(command)?.[1] };
  const [start, word] = PROGRAM_OR_SCRIPT.exec(command) ?? [];
  if (start === undefined || word === undefined) return asWritten;

  const followsInterpreter = start.trim() !== word;
  if (!followsInterpreter && !word.includes('/')) return asWritten;
  const script = resolve(scriptFolder, word);
  const isFile = unlessGone(() => statSync(script).isFile());
  if (!isFile || holdsAnswers(script, answerFolders)) return asWritten;
  return { ...asWritten, script, command: start.slice(0, -word.length) + quote(script) + command.slice(start.length) };
}

function checkMount(mount: string, answerFolders: readonly string[]): void {
  const place = { file: mount };
  if (!existsSync(mount)) throw new InputError('--mount: there is no such file or folder', place);
  if (holdsAnswers(mount, answerFolders))
    throw new InputError('--mount: it lies in a case, the store or the cache, which hold the answer', place);
}

function holdsAnswers(path: string, answerFolders: readonly string[]): boolean {
  return answerFolders.some((folder) => existsSync(folder) && isWithin(realpathSync(folder), realpathSync(path)));
}
