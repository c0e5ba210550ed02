/** A change to the project, made just before a step's command starts. */
export type Edit =
  | { kind: 'write'; path: string; mode: 'file' | 'executable' | 'symlink'; content: Buffer }
  | { kind: 'remove'; path: string }
  /** With `merges`, what the folder holds already stays. `except` lists paths in `from` to leave out. */
  | { kind: 'copy-folder'; path: string; from: string; merges?: boolean; except?: readonly string[] };
