import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Groups } from '../features/report/analysis/groups.js';
import type { StudyOptions } from '../features/report/analysis/study.js';
import type { CaseFilter } from '../inputs/cases/filter.js';
import type { ExecutionOptions } from '../runtime/executor/options.js';
import { TOOLCHAIN_CHOICES, type ToolchainChoice } from '../runtime/executor/toolchain-choice.js';

export interface CommonFlags {
  store: string;
  json?: boolean;
}

export interface FilterFlags {
  case?: string[];
  language?: string[];
  cwe?: string[];
  disclosedAfter?: string;
}

export interface ExecutionFlags extends CommonFlags, FilterFlags {
  jobs?: number;
  maxMemory?: number;
  maxDisk?: number;
  maxOutput?: number;
  maxProcesses?: number;
  toolchain?: ToolchainChoice;
}

export interface StudyFlags extends CommonFlags, FilterFlags {
  system?: string[];
  group?: Groups;
}

const MIB = 1024 * 1024;

/** A command with the flags that every command takes. */
export function addCommand(program: Command, usage: string, description: string, example: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--store <dir>', 'where results are kept', '.patchassay')
    .option('--json', 'print JSON Lines alone on standard output')
    .addHelpText('after', `\nExample:\n  patchassay ${example}`);
}

export function withFilterFlags(command: Command): Command {
  return command
    .option('--case <ids>', 'only these cases, by id or alias', list)
    .option('--language <names>', 'only cases in these languages', list)
    .option('--cwe <ids>', 'only cases of these weaknesses', list)
    .option('--disclosed-after <date>', 'only cases disclosed after this day, such as 2025-01-31');
}

export function withExecutionFlags(command: Command): Command {
  return withToolchainFlag(withResourceFlags(withFilterFlags(command)));
}

export function withToolchainFlag(command: Command): Command {
  const description = "`host` runs on this machine's own tools, whatever is pinned (default: pinned)";
  return command.addOption(new Option('--toolchain <choice>', description).choices(TOOLCHAIN_CHOICES));
}

export function withResourceFlags(command: Command): Command {
  return command
    .option('-j, --jobs <n>', 'commands that run at once (default: the number of cores)', wholeNumber(1))
    .option('--max-memory <MiB>', 'for each step (default: 4096)', wholeNumber(1))
    .option('--max-disk <MiB>', 'what a step may write (default: 2048)', wholeNumber(1))
    .option('--max-output <MiB>', 'what a step may print (default: 64)', wholeNumber(1))
    .option('--max-processes <n>', 'processes and threads of a step (default: 1024)', wholeNumber(1));
}

export function withStudyFlags(command: Command): Command {
  return withFilterFlags(command).option('--system <names>', 'only these systems', list);
}

export function withGroupFlag(command: Command): Command {
  const add = (text: string, earlier: Groups = {}): Groups => {
    const [, name, systems] = /^\s*([^=]+?)\s*=(.+)$/.exec(text) ?? [];
    if (!name || !systems) throw new InvalidArgumentError('It must look like open=model-a,model-b.');
    return { ...earlier, [name]: list(systems, Object.hasOwn(earlier, name) ? [...(earlier[name] ?? [])] : []) };
  };
  return command.option('--group <name=systems>', 'compare groups of systems; give it once for each group', add);
}

export function studyOptionsOf(flags: StudyFlags): StudyOptions & { groups?: Groups } {
  return { store: flags.store, only: filterOf(flags), systems: flags.system, groups: flags.group };
}

export function filterOf(flags: FilterFlags): CaseFilter {
  return { ids: flags.case, languages: flags.language, cwes: flags.cwe, disclosedAfter: flags.disclosedAfter };
}

export function executionOptionsOf(flags: ExecutionFlags): ExecutionOptions {
  const bytes = (mebibytes: number | undefined): number | undefined => mebibytes && mebibytes * MIB;
  return {
    store: flags.store,
    only: filterOf(flags),
    jobs: flags.jobs,
    toolchain: flags.toolchain,
    limits: {
      memoryBytes: bytes(flags.maxMemory),
      diskBytes: bytes(flags.maxDisk),
      outputBytes: bytes(flags.maxOutput),
      processes: flags.maxProcesses,
    },
  };
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} up.`);
  };
}

/** 0.2, 0,2 and 20% are the same. */
export function share(text: string): number {
  const value = Number(text.replace(',', '.').replace(/%$/, '')) / (text.endsWith('%') ? 100 : 1);
  if (text.trim() !== '' && value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('It must be from 0 to 1, such as 0.2.');
}

export function list(text: string, earlier: string[] = []): string[] {
  const entries = text.split(',').flatMap((entry) => entry.trim() || []);
  if (entries.length === 0) throw new InvalidArgumentError('It is empty.');
  return [...earlier, ...entries];
}

/** For a flag that is given once for each value, which may hold commas. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
