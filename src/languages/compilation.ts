import type { FileTree } from '../lib/diff/changes.js';

/** A program that finds a compiled object by the bytes of its source and headers. */
export interface CompilerCache {
  /** The folder that holds it under the compilers' names. Undefined when this machine has none. */
  findWrappers(): string | undefined;
  /** Whether it notices every edit to this file. */
  isSource(path: string): boolean;
  /** Whether this project's build may read a file that it does not see. */
  missesInputsOf(base: FileTree): boolean;
  /** Variables for every build. They are part of the cache's key. */
  settings: Record<string, string>;
  fillingEnv(folder: string): Record<string, string>;
  /** For a build that may only read the cache. */
  readingEnv(folder: string): Record<string, string>;
}

/** For a language whose builds leave one product for each source. */
export interface BuildProducts {
  /** For a language whose builds trust timestamps. */
  sources?: RegExp;
  /** The first group is the name of the product's source, without folder and extension. */
  products: RegExp;
  /** Matches the text of a source that can be run, as a generator is. */
  programs?: RegExp;
}

/** For a language in which a new test runs only once a build file names it. */
export interface TestRegistration {
  isBuildFile(path: string): boolean;
  /** What a build file names. */
  sources: RegExp;
  /** What those sources may need beside them. */
  headers: RegExp;
  /** A source that builds in a new test's place and tests nothing. Undefined for a file that is no test. */
  emptyTest(text: string): string | undefined;
}

/** A test command in two parts. `compile` runs none of the project's code, and `run` does all that the command did. */
export interface Precompiled {
  compile: string;
  run: string;
}
