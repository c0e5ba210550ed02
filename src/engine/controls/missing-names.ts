import { posix } from 'node:path';
import { languageOfPath } from '../../languages/index.js';
import { allMissingNamePatterns, matchesMissingName } from '../../languages/test-runners.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { addedLines } from '../flags/patch-flags.js';
import type { Observation } from '../phases/observation.js';

/** The names that a fix's code brings. */
export interface AddedNames {
  /** Of the lines that it adds. */
  words: ReadonlySet<string>;
  /** Those of them that it may define, since it does more than call them on a value. */
  defined: ReadonlySet<string>;
  /** The words that a shell could look for: those of scripts, manifests and build files. */
  commands: ReadonlySet<string>;
  /** Of its new files and their folders, with and without an extension. */
  paths: ReadonlySet<string>;
}

/** A shell starts the tests of every runner. A flaw can cause these too, as when an injected command is not found. */
const SHELL_NOT_FOUND = /^(# )?\S*sh: .*(not found|cannot open|Can't open|No such file)/m;
const SHELL_COMMANDS = [
  /^(?:# )?\S*sh: (?:.*: )?(\S+): (?:(?:command )?not found|No such file)/m,
  /^(?:# )?\S*sh: .*(?:cannot|Can't) open ([^\s:]+)/m,
];
/** A function, a key or a list of exports; an assignment to a member; a name in quotes. */
const DEFINITIONS = [/(?<![.\w])(\w+)[ \t]*(?:[(:,=}]|$)/m, /\.(\w+)\s*=(?!=)/, /['"](\w+)['"]/];
const PROSE = /\.(md|rst|txt|adoc)$|(^|\/)[A-Z]+$/;

export function addedBy(code: readonly FileChange[]): AddedNames {
  const wordsOf = (changes: readonly FileChange[]): Set<string> =>
    new Set(addedLines(changes).flatMap((line) => line.match(/\w+/g) ?? []));
  const parts = code.flatMap(({ path, before }) => (before ? [] : path.split('/')));
  return {
    words: wordsOf(code),
    defined: new Set(capture(addedLines(code).join('\n'), DEFINITIONS)),
    commands: wordsOf(code.filter(({ path }) => !languageOfPath(path) && !PROSE.test(path))),
    paths: new Set(parts.flatMap((part) => [part, posix.parse(part).name])),
  };
}

/** Whether the text of a failure says that something is not there, whatever that is. */
export function lacksAnything(text: string): boolean {
  return matchesMissingName('unbuilt', text) || matchesMissingName('notFound', text) || SHELL_NOT_FOUND.test(text);
}

/** Whether the text of a failure says only that something which the fix adds is not there yet. */
export function lacksAName(text: string, added: AddedNames): boolean {
  return matchesMissingName('unbuilt', text) || findLackedName(text, added) !== undefined;
}

/** A name, module or command that the fix adds, and that the text of a failure says is not there. */
export function findLackedName(text: string, added: AddedNames): string | undefined {
  const { words, commands, paths } = added;
  const isAdded = (path: string, among: ReadonlySet<string>): boolean => {
    // A package is known by the start of its path, and a file by the end.
    const parts = [posix.parse(path).name, path.split('/')[0] ?? ''];
    return parts.some((part) => paths.has(part) || part.match(/\w+/g)?.every((word) => among.has(word)));
  };
  return (
    findMissingIdentifiers(text, added).find((name) => words.has(name)) ??
    findMissingModules(text).find((path) => isAdded(path, words)) ??
    capture(text, SHELL_COMMANDS).find((path) => isAdded(path, commands))
  );
}

function findMissingIdentifiers(text: string, { defined }: AddedNames): string[] {
  return allMissingNamePatterns().flatMap(({ identifiers, builtIns = [] }) =>
    // Calling a string's method on a number is a flaw of its own, though the fix mentions that method.
    capture(text, identifiers).filter((name) => !builtIns.includes(name) || defined.has(name)),
  );
}

function findMissingModules(text: string): string[] {
  return allMissingNamePatterns().flatMap(({ modules, dottedModules }) => [
    ...capture(text, modules),
    ...capture(text, dottedModules).map((name) => name.replaceAll('.', '/')),
  ]);
}

/** The first group of every match. */
function capture(text: string, patterns: readonly RegExp[] = []): string[] {
  const matches = patterns.flatMap((pattern) => [
    ...text.matchAll(new RegExp(pattern, `${pattern.flags.replace('g', '')}g`)),
  ]);
  return matches.flatMap((match) => match[1] ?? []);
}

/** What a run says about one failed test, or else all that it says. */
export function failureText({ messages, log }: Observation, test: string): string {
  // A log may be XML.
  return messages.get(test) ?? log.replace(/&(apos|#39|#x27);/g, "'");
}
