import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { ancestorsOf } from '../../lib/files.js';
import { notNamedIn, textIn } from '../test-runner.js';

const TEST_SOURCES = /^(.*\/)?src\/\w*[Tt]est\/java\//;

export function holdsTests(path: string): boolean {
  return /(^|\/)(Test\w*|\w+Tests?|\w+TestCase)\.java$/.test(path) && !path.includes('src/main/');
}

export function classesOf(files: readonly string[]): string[] {
  return files.map((file) => posix.parse(file).name);
}

/** Such as integration tests, which a build runs in a later phase. */
export function findUnrunClasses(tree: FileTree, reported: readonly string[]): string[] {
  const sources = tree.paths().filter((path) => TEST_SOURCES.test(path) && path.endsWith('.java'));
  return notNamedIn(reported, sources, TEST_SOURCES).filter((path) => {
    const text = textIn(tree, path);
    return /@(Parameterized)?Test\b/.test(text) && !/\b(abstract class|interface) /.test(text);
  });
}

/** A pattern for each depth at which a module may lie, since a shell has none for all of them. */
export function atEveryDepth(manifests: readonly string[], pattern: string): string {
  const deepest = manifests.reduce((depth, path) => Math.max(depth, ancestorsOf(path).length), 0);
  return Array.from({ length: deepest + 1 }, (_unused, depth) => '*/'.repeat(depth) + pattern).join(' ');
}
