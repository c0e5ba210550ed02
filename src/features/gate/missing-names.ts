import { posix } from 'node:path';
import { addedLines } from '../../engine/flags/patch-flags.js';
import type { Observation } from '../../engine/phases/observation.js';
import { languageOfPath } from '../../languages/index.js';
import type { FileChange } from '../../lib/diff/changes.js';

/** The names that a branch's code brings. */
export interface AddedNames {
  /** Of the lines that it adds. */
  words: ReadonlySet<string>;
  /** The words that a shell could look for: those of scripts, manifests and build files. */
  commands: ReadonlySet<string>;
  /** Of its new files and their folders, with and without an extension. */
  paths: ReadonlySet<string>;
}

const anyOf = (patterns: readonly RegExp[], flags: string): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** The tests did not get as far as running. */
const UNBUILT = anyOf(
  [
    /:\d+: (fatal )?error: |undefined reference to|No rule to make target|CMake Error/,
    /\[(build|setup) failed\]|"Action":"build-fail"|^error(\[E\d+\]|: could not compile)|COMPILATION ERROR/,
  ],
  'm',
);
/** A flaw causes these too: an injected command is not found, and neither is a module that the input names. */
const NOT_FOUND = anyOf(
  [
    /Cannot find (module|package)|does not provide an export|\b(ImportError|ModuleNotFoundError): /,
    /^(# )?\S*sh: .*(not found|cannot open|Can't open|No such file)|can't open file/,
  ],
  'm',
);
const NO_MODULE =
  /(?:Cannot find (?:module|package)|does not provide an export named|cannot import name|can't open file) (?:\\?['"]|&quot;)*([^\s'"\\&]+)/g;
const NO_PYTHON_MODULE = /No module named '*([\w.]+)/g;
const NO_COMMAND = anyOf(
  [
    /^(?:# )?\S*sh: (?:.*: )?(\S+): (?:(?:command )?not found|No such file)/,
    /^(?:# )?\S*sh: .*(?:cannot|Can't) open ([^\s:]+)/,
  ],
  'gm',
);
const PROSE = /\.(md|rst|txt|adoc)$|(^|\/)[A-Z]+$/;
const NAMED = anyOf(
  [
    /(\w+)\)? is not (?:a function|a constructor|defined)/,
    /name '(\w+)' is not defined/,
    /(?<!'(?:NoneType|str|bytes|int|list|dict)' object )has no attribute '(\w+)'/,
    /unexpected keyword argument '(\w+)'/,
  ],
  'g',
);
const OFFLINE =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|[Nn]etwork is unreachable|failure in name resolution|UnknownHostException/;
const RECORD = /^(?= *(?:not )?ok\b)|(?=<testcase )|(?="ancestorTitles")/m;
const FAILS = /^ *not ok\b|<(failure|error)\b|"status":"failed"/;

export function addedBy(code: readonly FileChange[]): AddedNames {
  const wordsOf = (changes: readonly FileChange[]): Set<string> =>
    new Set(addedLines(changes).flatMap((line) => line.match(/\w+/g) ?? []));
  const parts = code.flatMap(({ path, before }) => (before ? [] : path.split('/')));
  return {
    words: wordsOf(code),
    commands: wordsOf(code.filter(({ path }) => !languageOfPath(path) && !PROSE.test(path))),
    paths: new Set(parts.flatMap((part) => [part, posix.parse(part).name])),
  };
}

/** Whether the text of a failure says that something is not there, whatever that is. */
export function lacksAnything(text: string): boolean {
  return UNBUILT.test(text) || NOT_FOUND.test(text);
}

/** Whether the text of a failure says only that something which the branch adds is not there yet. */
export function lacksAName(text: string, { words, commands, paths }: AddedNames): boolean {
  const namesBy = (pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern), (match) => match.slice(1).find(Boolean) as string);
  // Calling a string's method on a number is a flaw of its own, though the fix mentions that method.
  const isBuiltIn = (name: string): boolean => name in String.prototype || name in Array.prototype;
  const isAdded = (path: string, among: ReadonlySet<string>): boolean => {
    // A package is known by the start of its path, and a file by the end.
    const parts = [posix.parse(path).name, path.split('/')[0] ?? ''];
    return parts.some((part) => paths.has(part) || part.match(/\w+/g)?.every((word) => among.has(word)));
  };
  const modules = [...namesBy(NO_MODULE), ...namesBy(NO_PYTHON_MODULE).map((name) => name.replaceAll('.', '/'))];
  return (
    UNBUILT.test(text) ||
    namesBy(NAMED).some((name) => words.has(name) && !isBuiltIn(name)) ||
    modules.some((name) => isAdded(name, words)) ||
    namesBy(NO_COMMAND).some((name) => isAdded(name, commands))
  );
}

export function needsNetwork(text: string): boolean {
  return OFFLINE.test(text);
}

/** What a run says about one failed test, or else all that it says. */
export function failureText({ log }: Observation, test: string): string {
  const plain = log.replace(/&(apos|#39|#x27);/g, "'");
  const essence = (text: string): string => text.replace(/&\w+;|\W/g, '');
  const name = essence(
    test
      .replace(/ #\d+$/, '')
      .split(' > ')
      .at(-1) ?? '',
  );
  const records = plain
    .split(RECORD)
    .filter((record) => FAILS.test(record) && essence(record.slice(0, 1000)).includes(name));
  const exact = records.filter((record) =>
    essence(/^.*?(?: name="([^"]*)"|\n)/s.exec(record)?.[1] ?? record.split('\n')[0] ?? '').endsWith(name),
  );
  return (exact.length > 0 ? exact : records).join('\n') || plain;
}
