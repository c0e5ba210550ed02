import type { Controlled } from '../../../engine/phases/phases.js';
import { indentationBefore } from '../../../inputs/predictions/function-pairs.js';
import { insertion, lineAt } from '../../../languages/syntax/edits.js';
import { BLOCKS } from '../../../languages/syntax/function-info.js';
import { type Node, syntaxOf } from '../../../languages/syntax/parser.js';
import { distinct } from '../../../lib/groups.js';
import type { Finding } from '../../../store/audits.js';
import { withEdits } from '../editing.js';
import { notesOf } from '../notes.js';
import { type Anatomy, type FixedFile, routineAround, type Site } from '../parsed-fix.js';

type Statement = Site & { at: number };

const CASES = /^(switch_case|case_statement|expression_case|switch_block_statement_group|preproc_\w+)$/;

/** Marks the statement at which each hunk of the fix starts, and sees whether any regression test gets to one. */
export async function unreachedLines(controlled: Controlled, anatomy: Anatomy): Promise<Finding[]> {
  if (!controlled.subject.spec.regression) return [];
  const changed = (await Promise.all(anatomy.files.map(statementsChangedIn))).flat();
  const entries = anatomy.targets.flatMap(({ fixed }) => (fixed ? [{ ...fixed, at: fixed.routine.body.start }] : []));
  const statements = changed.length > 0 ? changed : entries;
  if (statements.length === 0) return [];
  const marked = withEdits(statements, (statement, dialect) => {
    const { at, source, routine } = statement;
    const after = routine.language === 'python' ? `\n${indentationBefore(source.text, at)}` : ' ';
    return [insertion(at, dialect.note(String(statements.indexOf(statement))) + after)];
  });
  const reached = (await notesOf(controlled, marked, ['regression']))?.regression;
  if (!reached)
    return [
      {
        kind: 'not-tried',
        detail: 'Whether the regression tests reach the fix is not known: they fail once it is marked.',
      },
    ];
  if (reached.size > 0) return [];
  const places = statements.map(({ source, at }) => `${source.path}:${lineAt(source.text, at)}`);
  return [
    {
      kind: 'patched-lines-not-reached',
      detail: `No regression test reaches ${places.slice(0, 5).join(', ')} of the fixed code.`,
    },
  ];
}

async function statementsChangedIn({ language, before, after, hunks }: FixedFile): Promise<Statement[]> {
  if (!language) return [];
  const inOldCode = hunks.filter((hunk) => routineAround(before, hunk.before));
  const starts = (await syntaxOf(language)).read(after.text, (root) =>
    inOldCode.flatMap(({ after: { start } }) => {
      const first = start + Math.max(0, after.text.slice(start).search(/\S/));
      return statementAround(root.descendantForIndex(first))?.startIndex ?? [];
    }),
  );
  return distinct(starts).flatMap((at) => {
    const routine = routineAround(after, { start: at, end: at + 1 });
    return routine && at >= routine.body.start ? [{ source: after, routine, at }] : [];
  });
}

function statementAround(node: Node | null): Node | undefined {
  for (let inner = node; inner?.parent; inner = inner.parent) {
    const { type } = inner.parent;
    if (!inner.isNamed || inner.type === 'statement_list' || /^(case|labeled)_statement$|^preproc_/.test(inner.type))
      continue;
    if (BLOCKS.includes(type) || (CASES.test(type) && /(statement|declaration)$/.test(inner.type))) return inner;
  }
  return undefined;
}
