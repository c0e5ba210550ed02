import { MAX_NAME_BYTES, MAX_PATH_BYTES } from './limits.js';
import { excerpt, PatchRefused } from './result.js';

/** The path from the project's root, or a refusal if the name points anywhere else. */
export function normalisePath(name: string): string {
  const refuse = (why: string): PatchRefused => new PatchRefused('leaves-tree', `the path ${excerpt(name)} ${why}`);
  if (name.includes('\0')) throw refuse('holds a NUL');
  if (name.startsWith('/') || /^[A-Za-z]:[\\/]/.test(name)) throw refuse('is absolute');

  const parts: string[] = [];
  for (const part of name.split('/')) {
    if (isGitFolder(part)) throw refuse('is inside .git');
    if (part === '' || part === '.') continue;
    if (part !== '..') parts.push(part);
    else if (parts.length > 0) parts.pop();
    else throw refuse('climbs out of the project');
  }
  const path = parts.join('/');
  if (path === '') throw new PatchRefused('does-not-apply', `the path ${excerpt(name)} names no file`);
  // A name that is merely too long may still be dropped. This one is not worth matching against any rule.
  if (path.length > 2 * MAX_PATH_BYTES) throw tooLong(path);
  return path;
}

/** In any letter case, since some file systems ignore it. */
export function isGitFolder(part: string): boolean {
  return part.length === 4 && part.toLowerCase() === '.git';
}

export function fitsFileSystem(path: string): boolean {
  const bytes = Buffer.byteLength(path);
  if (bytes <= MAX_NAME_BYTES) return true;
  return bytes <= MAX_PATH_BYTES && path.split('/').every((part) => Buffer.byteLength(part) <= MAX_NAME_BYTES);
}

export function tooLong(path: string): PatchRefused {
  return new PatchRefused('does-not-apply', `the path ${excerpt(path)} is too long for a file system`);
}
