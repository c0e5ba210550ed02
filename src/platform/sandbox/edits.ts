/** A change to the project, made just before a step's command starts. */
export type Edit =
  | { kind: 'write'; path: string; mode: 'file' | 'executable' | 'symlink'; content: Buffer }
  | { kind: 'remove'; path: string }
  | { kind: 'copy-folder'; path: string; from: string };
