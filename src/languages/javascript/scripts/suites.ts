// Turns a command of the test script into one that reports its tests, and that can be told to run only some files.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { FileTree } from '../../../lib/diff/changes.js';
import { quote } from '../../../lib/shell.js';
import { type ShellWord, textOf } from '../../../lib/shell-sequence.js';
import { literally } from '../../../lib/text.js';
import { joinWords, type TestPath, textIn, words } from '../../test-runner.js';
import type { TestStep } from '../../test-steps.js';
import { holdsTests } from '../test-files.js';
import { asWritten, type Invocation } from './expand.js';
import {
  type Framework,
  type FrameworkCall,
  findFramework,
  INTERPRETER,
  NODE_TEST,
  TAP_SCRIPT,
  withoutReplacedOptions,
} from './frameworks.js';

/** One command that runs tests. Its paths start in its package. */
export interface Suite extends Omit<TestStep, 'command'> {
  /** Undefined when only its exit status speaks. */
  framework: string | undefined;
  /** Whether it runs this file. Undefined when the command names no files, and finds them by its own settings. */
  selects: ((path: string) => boolean) | undefined;
  /** The commands that run these files, or all of its own when there are none. */
  commands(files: readonly string[], only?: readonly TestPath[]): string[];
}

export interface SuiteContext {
  tree: FileTree;
  /** The ranges of the packages that the project asks for, by name. */
  declared: ReadonlyMap<string, string>;
}

/** Options whose value may look like the path of a test. */
const TAKES_A_PATH =
  /^(-[rcp]|--(require|import|loader|config|file|ignore|exclude|root(Dir)?|dir|project|before|after))$/;
const PRINTS_TAP = /(?:require\(|from |import )['"](tape?|node:test)['"/]/;

export function describeSuite(invocation: Invocation, { tree, declared }: SuiteContext): Suite {
  const { script, prelude, launcher, words: all } = invocation;
  const call = findFramework(all) ?? findScriptFramework(all, tree);
  const isInterpreted = INTERPRETER.test(all[0]?.value ?? '');
  const inShell = (command: string): string => [...prelude, command].join(' && ');
  const byStatus = { name: script, framework: undefined, report: 'exit', selects: undefined } as const;
  // Only a framework's report can stand in for what a pipe or a file would get.
  if (all.length === 0 || (invocation.isRedirected && !call))
    return { ...byStatus, commands: () => [asWritten(invocation)] };

  const start = (call?.at ?? 0) + 1;
  const args = call ? withoutReplacedOptions(all.slice(start), call.framework) : all.slice(start);
  const paths = args.filter((_word, index) => namesTests(args, index, tree));
  const major = Number(/\d+/.exec(declared.get(call?.framework.name ?? '') ?? '')?.[0] ?? Number.POSITIVE_INFINITY);
  const commandWith = (own: readonly ShellWord[], files: readonly string[], only?: readonly TestPath[]): string => {
    const ours = call && joinWords(call.framework.options(major), only && selectByTitle(call.framework, only));
    const theirs = textOf(own);
    // Node takes options only before a file, and a framework's subcommand has to come first.
    const options = isInterpreted && start === 1 ? [ours, theirs] : [theirs, ours];
    const variables = launcher.length > 0 && `env ${launcher.join(' ')}`;
    return inShell(joinWords(variables, textOf(all.slice(0, start)), ...options, words(files)));
  };
  const options = args.filter((word) => !paths.includes(word));
  // Paths that the source lacks are a build's, and a `cd` moves all of them.
  const runsSources =
    !prelude.some((command) => command.startsWith('cd ')) && !options.some(isBuiltPath(options, tree));
  const takesOneFile = isInterpreted && start === 1 && !args.some(({ value }) => value === '--test');
  const takesFiles = runsSources && (takesOneFile ? paths.length > 0 : call !== undefined);
  return {
    ...byStatus,
    ...(call && { framework: call.framework.name, report: call.framework.report, results: call.framework.results }),
    selects: takesFiles && paths.length > 0 ? (path) => paths.some(({ value }) => isNamedBy(value, path)) : undefined,
    commands(files, only) {
      if (files.length === 0 || !takesFiles) return [commandWith(args, [], only)];
      if (takesOneFile) return files.map((file) => commandWith(options, [file], only));
      return [commandWith(options, files, only)];
    },
  };
}

function selectByTitle({ titleOption }: Framework, tests: readonly TestPath[]): string | undefined {
  const titles = tests.map((path) => literally(path.at(-1) ?? ''));
  return titleOption && `${titleOption}=${quote(`(${titles.join('|')})$`)}`;
}

/** For `node test/index.js`, which reports its tests only if they use a library that does. */
function findScriptFramework(all: readonly ShellWord[], tree: FileTree): FrameworkCall | undefined {
  if (!INTERPRETER.test(all[0]?.value ?? '')) return undefined;
  const named = all.filter((_word, index) => namesTests(all, index, tree));
  const files = tree.paths().filter((path) => named.some(({ value }) => isNamedBy(value, path)));
  const [library] = files.flatMap((path) => PRINTS_TAP.exec(textIn(tree, path))?.[1] ?? []);
  if (library === undefined) return undefined;
  return { framework: library === 'node:test' ? NODE_TEST : TAP_SCRIPT, at: 0 };
}

function namesTests(args: readonly ShellWord[], index: number, tree: FileTree): boolean {
  const value = args[index]?.value ?? '';
  if (value === '' || value.startsWith('-') || TAKES_A_PATH.test(args[index - 1]?.value ?? '')) return false;
  return tree.paths().some((path) => holdsTests(path) && isNamedBy(value, path));
}

function isBuiltPath(args: readonly ShellWord[], tree: FileTree): (word: ShellWord, index: number) => boolean {
  return ({ value }, index) => {
    if (!/^[^-].*[/*]/.test(value) || TAKES_A_PATH.test(args[index - 1]?.value ?? '')) return false;
    return !tree.paths().some((path) => isNamedBy(value, path));
  };
}

/** By its path, a folder above it, or a pattern. */
function isNamedBy(word: string, path: string): boolean {
  const name = posix.join(word, '.');
  if (name === '.' || [name, `${name}.js`].includes(path) || path.startsWith(`${name}/`)) return true;
  return /[*?{]/.test(name) && picomatch.isMatch(path, name);
}
