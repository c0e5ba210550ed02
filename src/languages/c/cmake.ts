import { diffArrays } from 'diff';

/** One command of a CMake file. */
interface Call {
  /** In lower case, as CMake reads it. */
  name: string;
  /** Without comments, and without the quotes around them. */
  args: string[];
  start: number;
  end: number;
}

/** A bracket opens a comment, or an argument where one starts. */
const BRACKETED = /(?:#|(?<=[ \t\r\n(]))\[(=*)\[[\s\S]*?(?:\]\1\]|$)/;
const TOKEN = new RegExp(
  `${BRACKETED.source}|#[^\\n]*|"(?:[^"\\\\]+|\\\\[\\s\\S])*"?|[()]|(?:[^ \\t\\r\\n()#"\\\\]+|\\\\[\\s\\S]?)+`,
  'g',
);
const TEST_COMMAND = /^_*(add_test|set_tests_properties|gtest_add_tests|(gtest|catch|doctest)_discover_tests)$/i;
/** Variables and properties that put a program in front of every test, or more commands behind them. */
const TEST_SETTING = /^(CMAKE_)?(TEST_LAUNCHER|CROSSCOMPILING_EMULATOR|TEST_INCLUDE_FILES?|CTEST_(ARGUMENTS|COMMAND))$/;
/** No fix comes near these. A script that passes one is restored whole. */
const MAX_EDITS = 2000;
const MAX_GROWTH = 500_000;

export function isCMakeScript(path: string): boolean {
  return /(^|\/)CMakeLists\.txt$|\.cmake(\.in)?$/.test(path);
}

/** The options that a script declares, each with whether it is on unless the user says otherwise. */
export function optionsIn(script: string): { name: string; isOn: boolean }[] {
  const declarations = callsIn(script).filter(({ name }) => name === 'option' || name === 'cmake_dependent_option');
  return declarations.map(({ args: [name = '', , value = 'OFF'] }) => ({
    name,
    isOn: !/^(OFF|FALSE|NO|0)$/i.test(value),
  }));
}

/** The arguments of the calls that define tests. */
export function testArgumentsIn(script: string, targets: readonly string[]): string[] {
  return callsIn(script).flatMap((call) => (definesTests(call, targets) ? call.args : []));
}

/** The patched script with the original's test definitions, and no others. */
export function restoreTestCalls(original: string, patched: string, targets: readonly string[]): string {
  if (patched.length > original.length + MAX_GROWTH) return original;
  const before = callsIn(original);
  const after = callsIn(patched);
  const isTest = (call: Call): boolean => definesTests(call, targets);
  const spelling = ({ name, args }: Call): string => JSON.stringify([name, args]);
  const testsOf = (calls: Call[]): string => calls.filter(isTest).map(spelling).join();
  if (testsOf(before) === testsOf(after)) return patched;

  const keyOf = (call: Call): string => (isTest(call) ? spelling(call) : landmarkOf(call));
  const parts = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MAX_EDITS });
  if (!parts) return original;
  let text = '';
  let copied = 0;
  let old = 0;
  let now = 0;
  for (const { added, removed, count } of parts) {
    if (removed) {
      const lost = before.slice(old, old + count).filter(isTest);
      text += lost.map(({ start, end }) => `\n${original.slice(start, end)}\n`).join('');
    } else {
      for (const call of after.slice(now, now + count)) {
        text += patched.slice(copied, call.start);
        text += added && isTest(call) ? placeholderFor(call) : patched.slice(call.start, call.end);
        copied = call.end;
      }
      now += count;
    }
    if (!added) old += count;
  }
  return text + patched.slice(copied);
}

/** Other calls only show where a test belongs, so that it stays inside its `if` or `foreach` when their arguments change. */
function landmarkOf({ name, args }: Call): string {
  return /^(end|else)?(if|foreach|while)?$/.test(name) ? name : `${name} ${args[0]}`;
}

function definesTests({ name, args }: Call, targets: readonly string[]): boolean {
  const [first = ''] = args;
  if (name === 'function' || name === 'macro') return TEST_COMMAND.test(first);
  if (name === 'cmake_language') return args.some((arg) => arg.split(/\W+/).some((word) => TEST_COMMAND.test(word)));
  if (name === 'add_custom_target') return targets.includes(first) && args.includes('COMMAND');
  if (name === 'set_property' && first === 'TEST') return true;
  return TEST_COMMAND.test(name) || (/^(set|list$)/.test(name) && args.some((arg) => TEST_SETTING.test(arg)));
}

/** What stands in for an added call, so that the script around it still runs. */
function placeholderFor({ name, args }: Call): string {
  if (name === 'function' || name === 'macro') return `${name}(unused_${args[0]})`;
  return name === 'add_custom_target' ? `${name}(${args[0]})` : '';
}

function callsIn(script: string): Call[] {
  const calls: Call[] = [];
  let call: Call | undefined;
  let depth = 0;
  // A byte order mark is no part of the first name.
  for (const { 0: token, index } of script.replace(/^\xef\xbb\xbf/, '   ').matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (token === '(') depth++;
    else if (token === ')') {
      if (depth === 1 && call) {
        calls.push({ ...call, end: index + 1 });
        call = undefined;
      }
      depth = Math.max(0, depth - 1);
    } else if (depth === 0) call = { name: token.toLowerCase(), args: [], start: index, end: index };
    else call?.args.push(token.replace(/^(?:"|\[=*\[)([\s\S]*)(?:"|\]=*\])$/, '$1'));
  }
  return calls;
}
