import { commandOf } from '../../inputs/cases/schema.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import type { SanitizerFinding } from '../../lib/test-reports/sanitizers.js';
import type { Check, PreparedCase } from '../prepare/prepared-case.js';
import type { Instrumentation } from './instrumentation.js';

/** Whether a check can have run this sanitizer. Without a name, any. Text that looks like its report proves nothing. */
export type MayHaveRun = (sanitizer?: SanitizerFinding['sanitizer']) => boolean;

/** An option that turns a sanitizer on, or a symbol or library of its runtime. */
const TURNS_ON =
  /(?:-fsanitize|b_sanitize|-Z ?sanitizer)=[^\s"']*|(?:__|\blib|clang_rt\.|\s-)(?:[amlt]|ub)san|\s-race\b/g;
/** A command may also choose a build by a word of the project's own, as in `make asan`. */
const NAMED_IN_A_COMMAND = /(?<!-f)sanitize|(?<![a-z])(?:[amlt]|ub)san(?![a-z])/gi;
/** These bring no checks for undefined behaviour. A variable in their place may. */
const WITHOUT_UBSAN = /=(?:(?:address|leak|thread|memory|fuzzer|fuzzer-no-link)\b[,;)]?)+$|[amlt]san$|race$/i;

const inProjects = new WeakMap<FileTree, string[]>();

export function findSanitizerUse(prepared: PreparedCase, check: Check, built: Instrumentation): MayHaveRun {
  const { spec, base } = prepared;
  const commands = [spec.setup, spec.build, commandOf(check)].join('\n');
  // From the cheapest to the dearest. None is read unless the output holds something like a report.
  const sources = [
    () => signsIn(Object.values(built).flat().join(' ')),
    () => [...signsIn(commands), ...(commands.match(NAMED_IN_A_COMMAND) ?? [])],
    () => check.edits.flatMap((edit) => (edit.kind === 'write' ? signsIn(edit.content.toString('latin1')) : [])),
    () => signsInProject(base),
  ];
  return (sanitizer) => {
    // An image may bring instrumented programs, or a compiler that instruments by itself.
    if (spec.source.image) return true;
    const fits = (sign: string): boolean => sanitizer !== 'ubsan' || !WITHOUT_UBSAN.test(sign);
    return sources.some((signs) => signs().some(fits));
  };
}

function signsInProject(base: FileTree): string[] {
  const known = inProjects.get(base);
  if (known) return known;
  const signs = distinct(base.paths().flatMap((path) => signsIn(bytesAsText(fileIn(base, path)))));
  inProjects.set(base, signs);
  return signs;
}

function signsIn(text: string): string[] {
  return text.match(TURNS_ON) ?? [];
}
