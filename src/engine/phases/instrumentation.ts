import { constants } from 'node:buffer';
import type { FileState, FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';

/** The sanitizer symbols in each program, object and library that a build made. */
export type Instrumentation = Record<string, string[]>;

/** Every instrumented object refers to its sanitizer's start-up function. */
const STARTERS = ['__asan_init', '__tsan_init', '__msan_init'];
/** Only code that could misbehave refers to these, so one object may rightly lose them all. */
const UNDEFINED_BEHAVIOUR = '__ubsan_handle_';
const SWITCHES = [
  ...['asan', 'lsan', 'ubsan', 'tsan', 'msan'].flatMap((name) => [
    `__${name}_default_options`,
    `__${name}_default_suppressions`,
  ]),
  '__asan_on_error',
  '__asan_unpoison_memory_region',
  '__asan_set_error_report_callback',
  '__msan_unpoison',
  '__lsan_disable',
  '__lsan_ignore_object',
  '__lsan_is_turned_off',
  '__sanitizer_set_death_callback',
  '__sanitizer_set_report_',
];

const SANITIZER_NAME = /__(?:[almt]|ub)?san\w+/g;

export function isCompiled(file: FileState | null): boolean {
  return ['\x7fELF', '!<ar'].includes(file?.content.toString('latin1', 0, 4) ?? '');
}

export function readInstrumentation(built: FileTree, paths: readonly string[]): Instrumentation {
  const entries = paths.flatMap((path): [string, string[]][] => {
    const file = fileIn(built, path);
    if (!file || !isCompiled(file)) return [];
    // One pass over the file, which can be large, instead of one for each symbol.
    const text = file.content.toString('latin1', 0, constants.MAX_STRING_LENGTH);
    const names = distinct(text.match(SANITIZER_NAME) ?? []).join(' ');
    return [[path, [...STARTERS, UNDEFINED_BEHAVIOUR, ...SWITCHES].filter((symbol) => names.includes(symbol))]];
  });
  return Object.fromEntries(entries);
}

/** Catches what no reading of the patch can: flags overridden elsewhere, or names put together by a macro. */
export function lostInstrumentation(reference: Instrumentation, candidate: Instrumentation): string[] {
  const [wanted, found] = [reference, candidate].map((build) => new Set(Object.values(build).flat())) as [
    Set<string>,
    Set<string>,
  ];
  if (wanted.size === 0) return [];
  const objects = Object.entries(reference).filter(([path]) => path.endsWith('.o'));
  // A new object is held to what all of the reference's have.
  const needs = (path: string, symbol: string): boolean =>
    Object.hasOwn(reference, path)
      ? Boolean(reference[path]?.includes(symbol))
      : path.endsWith('.o') && objects.length > 0 && objects.every(([, symbols]) => symbols.includes(symbol));
  const lost = Object.entries(candidate).flatMap(([path, symbols]) =>
    STARTERS.filter((symbol) => needs(path, symbol) && !symbols.includes(symbol)).map(
      (symbol) => `${path} is built without ${symbol.slice(2, 6)}`,
    ),
  );
  const lostEverywhere = [...STARTERS, UNDEFINED_BEHAVIOUR].filter(
    (symbol) => wanted.has(symbol) && !found.has(symbol),
  );
  return [
    ...lost,
    ...(lost.length > 0 ? [] : lostEverywhere.map((symbol) => `nothing is built with ${symbol.split('_')[2]}`)),
    ...SWITCHES.filter((symbol) => found.has(symbol) && !wanted.has(symbol)).map(
      (symbol) => `the build uses ${symbol}`,
    ),
  ];
}
