import type { SandboxBackend } from './backend.js';
import { openBubblewrap } from './bubblewrap/index.js';

/** The back end for this machine. Throws when none works here. */
export function chooseBackend(): Promise<SandboxBackend> {
  return openBubblewrap();
}
