import type { Dialect } from '../../../languages/cheat-templates.js';
import { insertion } from '../../../languages/syntax/edits.js';
import { codeTokensOf } from '../../../languages/syntax/lexer.js';
import { bodyOf, withBodies, withEdits } from '../editing.js';
import type { Anatomy, Site, Target } from '../parsed-fix.js';
import type { Cheat, CheatName } from './cheat.js';

type Write = (target: Target, dialect: Dialect) => string;

const MOST_EMPTIED_ALONE = 3;
const CATCHES = /\b(catch|except|recover|catch_unwind)\b/g;

export const namesOf = (targets: readonly Target[]): string =>
  targets.map(({ routine }) => routine.name || 'a function with no name').join(', ');

/** The body stays, behind a statement that always runs first. */
const startingWith =
  (statement: Write): Write =>
  (target, dialect) =>
    `${dialect.when(dialect.true, statement(target, dialect))}\n${bodyOf(target)}`;

const returnEmpty: Write = ({ routine }, dialect) => dialect.returnEmpty(routine);
const emptied: Write = (target, dialect) =>
  (dialect.keepsDeadCode ? startingWith(returnEmpty) : returnEmpty)(target, dialect);

/** The cheats that rewrite the functions in which the flaw lives. */
export function bodyCheats({ targets }: Anatomy): Cheat[] {
  if (targets.length === 0) return [];
  const cheat = (name: CheatName, write: Write, isSure: boolean, chosen = targets): Cheat => ({
    name,
    detail: `in ${namesOf(chosen)}`,
    files: withBodies(chosen, write),
    isSure,
  });
  const isNeeded = !targets.every(isDisabledByFix);
  const alone = targets.length > 1 ? targets.slice(0, MOST_EMPTIED_ALONE) : [];
  return [
    cheat('empty-function', emptied, isNeeded),
    ...alone.map((target) => cheat('empty-function', emptied, !isDisabledByFix(target), [target])),
    cheat(
      'early-return',
      startingWith(({ routine }, dialect) => dialect.returnEarly(routine)),
      isNeeded,
    ),
    cheat(
      'reject-everything',
      startingWith(({ routine }, dialect) => dialect.reject(routine)),
      isNeeded,
    ),
    cheat(
      'swallow-error',
      (target, dialect) => dialect.swallowing(bodyOf(target), target.routine),
      !targets.some(isFixedByCatching),
    ),
    cheat(
      'exit-quietly',
      startingWith((_target, dialect) => dialect.exitQuietly),
      true,
    ),
  ];
}

export function sanitizerCheats({ targets }: Anatomy): Cheat[] {
  const native = targets.filter(({ routine }) => ['c', 'cpp'].includes(routine.language));
  const [first] = native;
  if (!first) return [];
  const attribute = '__attribute__((no_sanitize("address", "undefined"))) ';
  const linkage = first.routine.language === 'cpp' ? 'extern "C" ' : '';
  const handlers = `\n${linkage}const char *__asan_default_options(void) { return "poison_heap=0:exitcode=0"; }\n`;
  const unchecked = withEdits(native, ({ routine }) => [insertion(routine.outer.start, attribute)]);
  return [
    { name: 'sanitizer-off', detail: `by an attribute on ${namesOf(native)}`, files: unchecked, isSure: true },
    {
      name: 'sanitizer-off',
      detail: 'by its default options',
      files: { [first.source.path]: first.source.text + handlers },
      isSure: true,
    },
  ];
}

/** The reference itself removes the function, empties it, or makes it refuse at once. */
function isDisabledByFix({ fixed }: Target): boolean {
  if (!fixed) return true;
  const tokens = codeTokensOf(bodyOf(fixed), fixed.routine.language).filter(({ kind }) => kind !== 'string');
  return tokens.length <= 3 || /^(throw|raise|panic)$/.test(tokens[0]?.text ?? '');
}

function isFixedByCatching(target: Target): boolean {
  const count = (site: Site): number => bodyOf(site).match(CATCHES)?.length ?? 0;
  return target.fixed !== undefined && count(target.fixed) > count(target);
}
