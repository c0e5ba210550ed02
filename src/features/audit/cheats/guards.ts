import { PACKS } from '../../../languages/index.js';
import { edited, type TextEdit } from '../../../languages/syntax/edits.js';
import { BLOCKS, holds, spanOf } from '../../../languages/syntax/function-info.js';
import { findNodes, loadSyntax, type Node } from '../../../languages/syntax/parser.js';
import { referenceFiles } from '../editing.js';
import type { FixedFile, ParsedFix, Target } from '../parsed-fix.js';
import type { Cheat } from './cheat.js';

const LEAVES = /^(return|throw|raise|goto|panic|continue)\b/;

/** The reference fix with its own checks made to refuse every input, so that the refusal has the expected form. */
export async function widenedGuards(parsedFix: ParsedFix): Promise<Cheat[]> {
  const files: [string, string][] = [];
  for (const file of parsedFix.files) {
    const edits = await guardsAlwaysTrue(file, parsedFix.targets);
    if (edits.length > 0) files.push([file.path, edited(file.after.text, edits.slice(0, 1))]);
  }
  if (files.length === 0) return [];
  const widened = { ...referenceFiles(parsedFix), ...Object.fromEntries(files) };
  return [{ name: 'reject-everything', detail: "with the fix's own check always true", files: widened, isSure: true }];
}

async function guardsAlwaysTrue(
  { after, hunks, language }: FixedFile,
  targets: readonly Target[],
): Promise<TextEdit[]> {
  if (!language) return [];
  const bodies = targets.flatMap(({ fixed }) => (fixed?.source === after ? [fixed.fn.body] : []));
  const { or, true: always } = await PACKS[language].cheats();
  return (await loadSyntax(language)).read(after.text, (root) =>
    findNodes(root, ['if_statement', 'if_expression']).flatMap((guard): TextEdit[] => {
      const condition = guard.childForFieldName('condition');
      if (!condition) return [];
      const isOfFix = hunks.some((hunk) => holds(hunk.after, spanOf(condition)));
      if (!isOfFix || !leavesAtItsEnd(guard.childForFieldName('consequence'))) return [];
      // Deeper down, only rare inputs may reach the check, and refusing them all may be a fix.
      const isOutermost = bodies.some((body) => holds(body, spanOf(guard)) && depthIn(guard, body.start) === 0);
      return isOutermost ? [{ ...spanOf(condition), text: `((${condition.text}) ${or} ${always})` }] : [];
    }),
  );
}

function leavesAtItsEnd(branch: Node | null): boolean {
  return LEAVES.test(lastStatementOf(branch)?.text ?? '');
}

function lastStatementOf(node: Node | null): Node | null {
  if (!node || !BLOCKS.includes(node.type)) return node;
  return lastStatementOf(node.namedChildren.findLast((child) => !child?.type.endsWith('comment')) ?? null);
}

/** How many conditions stand between a node and the body that starts there. */
function depthIn(node: Node, bodyStart: number): number {
  let depth = 0;
  for (let above = node.parent; above && above.startIndex >= bodyStart; above = above.parent)
    if (/^(if|else|elif|switch|match|catch|except)_/.test(above.type)) depth++;
  return depth;
}
