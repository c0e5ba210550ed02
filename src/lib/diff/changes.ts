export type FileMode = 'file' | 'executable' | 'symlink';

/** A file as it stands in a tree. A symlink's content is its target. */
export interface FileState {
  mode: FileMode;
  content: Buffer;
}

/** The net effect of a patch on one path. A rename is a deletion and a creation. */
export interface FileChange {
  /** Relative to the project's root, normalised, with `/` between its parts. */
  path: string;
  before: FileState | null;
  after: FileState | null;
}

/** The project that a patch is applied to. */
export interface FileTree {
  /** What stands at exactly this path. No symlink is followed, so a path below one is `undefined`. */
  read(path: string): FileState | 'directory' | undefined;
  /** Every file and symlink of the project's own source. */
  paths(): readonly string[];
}
