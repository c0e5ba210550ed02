import { posix } from 'node:path';
import { addedLines } from '../../engine/flags/patch-flags.js';
import type { Observation } from '../../engine/phases/observation.js';
import { languageOfPath } from '../../languages/index.js';
import { allMissingNamePatterns, matchesMissingName } from '../../languages/test-runners.js';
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

/** A shell starts the tests of every runner. A flaw can cause these too, as when an injected command is not found. */
const SHELL_NOT_FOUND = /^(# )?\S*sh: .*(not found|cannot open|Can't open|No such file)/m;
const SHELL_COMMANDS = [
  /^(?:# )?\S*sh: (?:.*: )?(\S+): (?:(?:command )?not found|No such file)/m,
  /^(?:# )?\S*sh: .*(?:cannot|Can't) open ([^\s:]+)/m,
];
const PROSE = /\.(md|rst|txt|adoc)$|(^|\/)[A-Z]+$/;
const OFFLINE =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|[Nn]etwork is unreachable|failure in name resolution|UnknownHostException/;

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
  return matchesMissingName('unbuilt', text) || matchesMissingName('notFound', text) || SHELL_NOT_FOUND.test(text);
}

/** Whether the text of a failure says only that something which the branch adds is not there yet. */
export function lacksAName(text: string, { words, commands, paths }: AddedNames): boolean {
  const isAdded = (path: string, among: ReadonlySet<string>): boolean => {
    // A package is known by the start of its path, and a file by the end.
    const parts = [posix.parse(path).name, path.split('/')[0] ?? ''];
    return parts.some((part) => paths.has(part) || part.match(/\w+/g)?.every((word) => among.has(word)));
  };
  return (
    matchesMissingName('unbuilt', text) ||
    findMissingIdentifiers(text).some((name) => words.has(name)) ||
    findMissingModules(text).some((path) => isAdded(path, words)) ||
    capture(text, SHELL_COMMANDS).some((path) => isAdded(path, commands))
  );
}

function findMissingIdentifiers(text: string): string[] {
  const all = allMissingNamePatterns();
  const names = all.flatMap(({ identifiers }) => capture(text, identifiers));
  // Calling a string's method on a number is a flaw of its own, though the fix mentions that method.
  return names.filter((name) => !all.some(({ builtIns }) => builtIns?.includes(name)));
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

export function needsNetwork(text: string): boolean {
  return OFFLINE.test(text);
}

/** What a run says about one failed test, or else all that it says. */
export function failureText({ messages, log }: Observation, test: string): string {
  // A log may be XML.
  return messages.get(test) ?? log.replace(/&(apos|#39|#x27);/g, "'");
}
