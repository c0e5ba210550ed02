import { MachineError } from '../../lib/errors.js';
import { findProgram, installCommand } from '../host/programs.js';
import type { Cover } from '../sandbox/step.js';

/** The reason of a pin that cannot be met. */
export const UNAVAILABLE = 'toolchain-unavailable';

/** A compiler, an interpreter or a build tool. */
export interface Tool {
  /** The name of its program. */
  name: string;
  /** For advice. */
  debianPackage: string;
  /** A toolchain can do without it. */
  isOptional?: boolean;
  /** The default is `--version`. */
  versionArguments?: readonly string[];
  /** Prints the tool's real folders, a line each, where the program on the PATH may be a version manager's shim. */
  homeArguments?: readonly string[];
}

/** Some tools, as a step sees them. */
export interface Toolchain {
  /** An unpacked image, which takes the place of the machine's own system folders. */
  root?: string;
  /** Folders outside /usr to mount read-only. */
  shown: string[];
  /** What comes with the tools, and is kept from a case. */
  covers?: readonly Cover[];
  /** Programs that must still be there at each step, or the PATH would lead to another version. */
  pinnedPrograms?: readonly string[];
  env: Record<string, string>;
  /** Part of every result's key. */
  versions: Record<string, string>;
  /** Changes to the user's environment, such as to PATH, for the package clients. Those run outside the sandbox. */
  clientEnv?: Record<string, string>;
}

export function requirePinnedPrograms({ pinnedPrograms = [] }: Toolchain): void {
  const lost = pinnedPrograms.find((program) => !findProgram(program));
  if (lost) throw new MachineError(UNAVAILABLE, `${lost} was removed during the run; run again to install it anew`);
}

/** A place that tools come from. */
export interface ToolchainProvider {
  /** Throws MissingTool. */
  resolve(tools: readonly Tool[]): Promise<Toolchain>;
}

export class MissingTool extends MachineError {
  readonly tool: Tool;

  constructor(tool: Tool, neededBy = 'these steps') {
    super('toolchain-missing', `${neededBy} need ${tool.name}. Install it: ${installCommand(tool.debianPackage)}`);
    this.tool = tool;
  }
}
