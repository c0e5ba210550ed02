import { posix } from 'node:path';
import { isManifest } from '../../engine/admission/manifests.js';
import { createProtection } from '../../engine/admission/protection.js';
import { isCompiled } from '../../engine/phases/instrumentation.js';
import { languageOfPath } from '../../languages/index.js';
import { parseManifest, stringsIn } from '../../languages/javascript/package-json.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn, filesUnder } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';

interface Mention {
  path: string;
  isStarted: boolean;
}

const WRAPPER = /^(\w+=.*|-.*|[\d.]+[smh]?|!|if|then|else|do|while|env|exec|time|timeout|nice|nohup|xargs|npx)$/;
const INTERPRETER =
  /^(node(js)?|tsx|ts-node|bun|deno|python[\d.]*|pytest|mocha|jest|vitest|ava|tape?|perl|ruby|php|java|go|source|\.)$/;
const SHELL = /^(ba|da|z)?sh$/;
const INLINE_CODE = /^(-[cep]|-pe|--eval|--print)$/;
const PRELOADS = /^(-r|--require|--import|--loader)$/;
const SOUNDS_LIKE_A_POC = /(^|[/_.-])(pocs?|repro(duce|ducer|duction)?|exploit)\d*($|[/_.-])/i;

/**
 * The base's files that make up a reproduction, as opposed to the code that it tests: the scripts that the command
 * starts, the data that it names, and what it names that is called a PoC.
 */
export function filesOfReproduction(command: string, base: FileTree, protect: readonly string[]): string[] {
  const manifest = parseManifest(fileIn(base, 'package.json'));
  const programs = [
    manifest && (manifest.main ?? 'index.js'),
    manifest?.bin,
    ...stringsIn(manifest, 'bin').values(),
  ].flatMap((path) => (typeof path === 'string' ? posix.normalize(path) : []));
  const freed = protect.filter((pattern) => pattern.startsWith('!'));
  const unlessFreed = createProtection({ checkPaths: [], patterns: ['**', ...freed] });
  const isCode = (path: string): boolean =>
    languageOfPath(path) !== undefined || path.endsWith('.sh') || bytesAsText(fileIn(base, path)).startsWith('#!');

  const paths = mentionsIn(command, base, stringsIn(manifest, 'scripts')).flatMap(({ path, isStarted }) => {
    // It may be a folder, a module, or a program that the build makes from a source of the same name.
    if (SOUNDS_LIKE_A_POC.test(path))
      return [...filesUnder(base, path), ...base.paths().filter((file) => file.replace(/\.\w+$/, '') === path)];
    if (isStarted) return scriptAt(base, path) ?? [];
    return isCode(path) ? [] : path;
  });
  return distinct(paths).filter((path) => {
    const file = fileIn(base, path);
    return file && !isCompiled(file) && !isManifest(path) && !programs.includes(path) && unlessFreed(path);
  });
}

/** Every word as a path in the project, also those of the npm scripts that the command runs. */
function mentionsIn(command: string, base: FileTree, scripts: ReadonlyMap<string, string>): Mention[] {
  let folder = '.';
  // In `require('./index.js')`, the bracket opens no command.
  const parts = command.replace(/\((?=\s*\\?['"])/g, ' ').split(/[;&|\n(){}`]/);
  return parts.flatMap((part) => {
    const words = part.match(/[^\s'"<>,]+/g) ?? [];
    const start = words.findIndex((word) => !WRAPPER.test(word) && !SHELL.test(posix.basename(word)));
    const [program = '', ...rest] = start < 0 ? [] : words.slice(start);
    if (program === 'cd') {
      folder = posix.join(folder, rest[0] ?? '.');
      return [];
    }
    const name = /^(npm|yarn|pnpm)$/.test(program) ? rest.find((word) => scripts.has(word)) : undefined;
    const others = new Map([...scripts].filter(([other]) => other !== name));
    const mayBeScript = (word: string): boolean => /[./]/.test(word) || !!scriptAt(base, posix.join(folder, word));
    const started = INTERPRETER.test(posix.basename(program)) ? scriptAmong(rest, mayBeScript) : program;
    const own = words.map((word) => ({
      path: posix.join(folder, word.replace(/^[\w-]+=/, '')).replace(/\/$/, ''),
      isStarted: word === started,
    }));
    return [
      ...own.filter(({ path }) => !path.startsWith('..')),
      ...(name === undefined ? [] : mentionsIn(scripts.get(name) ?? '', base, others)),
    ];
  });
}

function scriptAt(base: FileTree, path: string): string | undefined {
  return [path, `${path}.js`, `${path}.py`].find((file) => fileIn(base, file));
}

function scriptAmong(words: readonly string[], mayBeScript: (word: string) => boolean): string | undefined {
  const isScript = (word: string, index: number): boolean =>
    !word.startsWith('-') && !PRELOADS.test(words[index - 1] ?? '') && mayBeScript(word);
  const index = words.findIndex(isScript);
  return words.slice(0, index).some((word) => INLINE_CODE.test(word)) ? undefined : words[index];
}
