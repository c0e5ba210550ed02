import type { Observation } from '../execution/observation.js';

/** The tests did not get as far as running. */
const UNBUILT = new RegExp(
  [
    /:\d+: (fatal )?error: |undefined reference to|No rule to make target|CMake Error/,
    /\[(build|setup) failed\]|"Action":"build-fail"|^error(\[E\d+\]|: could not compile)|COMPILATION ERROR/,
    /Cannot find (module|package)|does not provide an export|\b(ImportError|ModuleNotFoundError): /,
    /^\S*sh: .*(not found|cannot open|Can't open|No such file)|can't open file/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);
const NAMED = new RegExp(
  [
    /(\w+)\)? is not (?:a function|a constructor|defined)/,
    /name '(\w+)' is not defined/,
    /(?<!'(?:NoneType|str|bytes|int|list|dict)' object )has no attribute '(\w+)'/,
    /unexpected keyword argument '(\w+)'/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const OFFLINE =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|[Nn]etwork is unreachable|failure in name resolution|UnknownHostException/;
const RECORD = /^(?= *(?:not )?ok\b)|(?=<testcase )|(?="ancestorTitles")/m;
const FAILS = /^ *not ok\b|<(failure|error)\b|"status":"failed"/;

/** Whether the text of a failure says only that something which the branch adds is not there yet. */
export function lacksAName(text: string, addedWords: ReadonlySet<string>): boolean {
  // Calling a string's method on a number is a flaw of its own, though the fix mentions that method.
  const isBuiltIn = (name: string): boolean => name in String.prototype || name in Array.prototype;
  const names = Array.from(text.matchAll(NAMED), (match) => match.slice(1).find(Boolean) as string);
  return UNBUILT.test(text) || names.some((name) => addedWords.has(name) && !isBuiltIn(name));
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
