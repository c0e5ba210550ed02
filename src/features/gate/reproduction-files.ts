import { posix } from 'node:path';
import { isManifest } from '../../engine/admission/manifests.js';
import { createProtection } from '../../engine/admission/protection.js';
import { isCompiled } from '../../engine/phases/instrumentation.js';
import { languageOfPath } from '../../languages/index.js';
import { OTHER_INTERPRETERS } from '../../languages/main-language.js';
import { allCommandRules } from '../../languages/test-runners.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn, filesUnder } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import { isShell, looseWords, parseCommands, type ShellCommand } from '../../lib/shell-commands.js';

/** A word of a command, as a path in the project. */
interface Mention {
  path: string;
  isStarted: boolean;
}

/** Programs that run the command after them, with their options, variables and time limits. */
const WRAPPER = /^(\w+=.*|-.*|[\d.]+[smh]?|env|exec|time|timeout|nice|nohup|xargs)$/s;
const INLINE_CODE = /^(-[cep]|-pe|--eval|--print)$/;
const PRELOADS = /^(-r|--require|--import|--loader)$/;
/** As in `$PWD/` or `$(pwd)/`, which we take for the current folder. */
const EXPANDED_FOLDER = /^\$(\w+|\{[^}]*\}|\([^)]*\))\/|^`[^`]*`\//;
const SOUNDS_LIKE_A_POC = /(^|[/_.-])(pocs?|repro(duce|ducer|duction)?|exploit)\d*($|[/_.-])/i;

/**
 * The base's files that make up a reproduction, as opposed to the code that it tests: the scripts that the command
 * starts, the data that it names, and what it names that is called a PoC.
 */
export function filesOfReproduction(command: string, base: FileTree, protect: readonly string[]): string[] {
  const programs = allCommandRules().flatMap(({ findPrograms }) => findPrograms?.(base) ?? []);
  const freed = protect.filter((pattern) => pattern.startsWith('!'));
  const unlessFreed = createProtection({ checkPaths: [], patterns: ['**', ...freed] });
  const paths = findMentions(command, base, new Set()).flatMap((mention) => filesMeantBy(mention, base));
  return distinct(paths).filter((path) => {
    const file = fileIn(base, path);
    return file && !isCompiled(file) && !isManifest(path) && !programs.includes(path) && unlessFreed(path);
  });
}

function filesMeantBy({ path, isStarted }: Mention, base: FileTree): string[] {
  if (SOUNDS_LIKE_A_POC.test(path)) {
    // It may be a folder, a module, or a program that the build makes from a source of the same name.
    const namesakes = base.paths().filter((file) => file.replace(/\.\w+$/, '') === path);
    return [...filesUnder(base, path), ...namesakes];
  }
  if (isStarted) return scriptsAt(base, path).slice(0, 1);
  const isCode = languageOfPath(path) || path.endsWith('.sh') || bytesAsText(fileIn(base, path)).startsWith('#!');
  return isCode ? [] : [path];
}

/** Also follows the project's named scripts that this one calls. They may call each other, so `seen` grows. */
function findMentions(script: string, base: FileTree, seen: Set<string>): Mention[] {
  if (seen.has(script)) return [];
  seen.add(script);
  return parseCommands(script).flatMap((command) => {
    const words = withoutWrappers(command.words);
    if (words[0] === 'cd') return [];
    const called = allCommandRules().flatMap(({ expandScript }) => expandScript?.(words, base) ?? []);
    return [...ownMentions(command, base), ...called.flatMap((other) => findMentions(other, base, seen))];
  });
}

function ownMentions({ words, texts, folder }: ShellCommand, base: FileTree): Mention[] {
  const toPath = (word: string): string => {
    const value = word.replace(/^[\w-]+=/, '').replace(EXPANDED_FOLDER, '');
    return posix.join(folder, value).replace(/\/$/, '');
  };
  const isInProject = (path: string): boolean => !path.startsWith('..');
  const namesAScript = (word: string): boolean => isInProject(toPath(word)) && scriptsAt(base, toPath(word)).length > 0;
  const started = findStarted(withoutWrappers(words), (word) => /[./]/.test(word) || namesAScript(word));
  // A word that is no file's name may be code, which names files in its turn.
  const named = texts.flatMap((text) => (namesAScript(text) ? [text] : [text, ...looseWords(text)]));
  return named
    .map((word) => ({ path: toPath(word), isStarted: word === started }))
    .filter(({ path }) => isInProject(path));
}

function withoutWrappers(words: readonly string[]): string[] {
  const wrappers = allCommandRules().flatMap((rules) => rules.wrappers ?? []);
  const start = words.findIndex((word) => !WRAPPER.test(word) && !wrappers.includes(word) && !isShell(word));
  return start < 0 ? [] : words.slice(start);
}

/** The script that an interpreter is handed, or else the program itself. */
function findStarted(
  [program, ...args]: readonly string[],
  mayBeScript: (word: string) => boolean,
): string | undefined {
  if (program === undefined || !isInterpreter(program)) return program;
  const index = args.findIndex(
    (word, place) => !word.startsWith('-') && !PRELOADS.test(args[place - 1] ?? '') && mayBeScript(word),
  );
  const runsInlineCode = args.slice(0, index).some((word) => INLINE_CODE.test(word));
  return runsInlineCode ? undefined : args[index];
}

function isInterpreter(program: string): boolean {
  const name = posix.basename(program);
  // A program in a variable may be any.
  if (['source', '.'].includes(name) || /^[$`]/.test(name) || OTHER_INTERPRETERS.test(name)) return true;
  return allCommandRules().some(({ interpreters }) => interpreters?.test(name));
}

function scriptsAt(base: FileTree, path: string): string[] {
  const extensions = allCommandRules().flatMap(({ impliedExtensions }) => impliedExtensions ?? []);
  return ['', ...extensions].map((extension) => path + extension).filter((file) => fileIn(base, file));
}
