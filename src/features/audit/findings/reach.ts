import type { ValidatedCase } from '../../../engine/phases/phases.js';
import { indentationBefore } from '../../../inputs/predictions/function-pairs.js';
import { PACKS } from '../../../languages/index.js';
import { insertion, lineAt } from '../../../languages/syntax/edits.js';
import { BLOCKS } from '../../../languages/syntax/function-info.js';
import { loadSyntax, type Node } from '../../../languages/syntax/parser.js';
import { distinct } from '../../../lib/groups.js';
import type { AuditFinding } from '../../../store/audits.js';
import { withEdits } from '../editing.js';
import { collectNotes } from '../notes.js';
import { type FixedFile, type FunctionSite, functionAround, type ParsedFix } from '../parsed-fix.js';

type Statement = FunctionSite & { at: number };

const CASES = /^(switch_case|case_statement|expression_case|switch_block_statement_group|preproc_\w+)$/;

/** Marks the statement at which each hunk of the fix starts, and sees whether any regression test gets to one. */
export async function unreachedLines(validated: ValidatedCase, parsedFix: ParsedFix): Promise<AuditFinding[]> {
  if (!validated.prepared.spec.regression) return [];
  const changed = (await Promise.all(parsedFix.files.map(statementsChangedIn))).flat();
  const entries = parsedFix.targets.flatMap(({ fixed }) => (fixed ? [{ ...fixed, at: fixed.fn.body.start }] : []));
  const statements = changed.length > 0 ? changed : entries;
  if (statements.length === 0) return [];
  const marked = withEdits(statements, (statement, templates) => {
    const { at, source, fn } = statement;
    const hasBraces = PACKS[fn.language].syntax.blocks === 'braces';
    const after = hasBraces ? ' ' : `\n${indentationBefore(source.text, at)}`;
    return [insertion(at, templates.note(String(statements.indexOf(statement))) + after)];
  });
  const reached = (await collectNotes(validated, marked, ['regression']))?.regression;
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
  const inOldCode = hunks.filter((hunk) => functionAround(before, hunk.before));
  const starts = (await loadSyntax(language)).read(after.text, (root) =>
    inOldCode.flatMap(({ after: { start } }) => {
      const first = start + Math.max(0, after.text.slice(start).search(/\S/));
      return statementAround(root.descendantForIndex(first))?.startIndex ?? [];
    }),
  );
  return distinct(starts).flatMap((at) => {
    const fn = functionAround(after, { start: at, end: at + 1 });
    return fn && at >= fn.body.start ? [{ source: after, fn, at }] : [];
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
