import type { FileTree } from '../lib/diff/changes.js';
import type { PinnableTool } from '../platform/toolchains/pin.js';

/** A tool that can be pinned, and how projects say which version they use. */
export interface PinRules extends PinnableTool {
  /** How many numbers of a version make a series, whose releases only mend faults. */
  seriesLength: number;
  /** What `.tool-versions` and `mise.toml` call it, besides its name. */
  otherNames?: readonly string[];
  /** The version that the project's own file for this tool names, as it is written there. */
  readVersionFile?(tree: FileTree): string | undefined;
  /** The series that `case new` chooses from, oldest first, each with the month of its first release. */
  series?: readonly (readonly [version: string, month: string])[];
  /** Whether the project says that it works with a series. */
  readSupport?(tree: FileTree): Promise<(series: string) => boolean>;
}
