import type { ValidatedCase } from '../../engine/phases/phases.js';
import { bodyOf, withBodies } from './editing.js';
import { collectNotes } from './notes.js';
import type { ParsedFix } from './parsed-fix.js';

const FEW_TARGETS = 3;
const MOST_TARGETS = 6;

/** A release may change many functions. The flaw lives in those that the PoC calls. */
export async function focused(validated: ValidatedCase, parsedFix: ParsedFix): Promise<ParsedFix> {
  const { targets } = parsedFix;
  if (targets.length <= FEW_TARGETS) return parsedFix;
  const sites = targets.flatMap(({ fixed }, index) => (fixed ? [{ ...fixed, index }] : []));
  const marked = withBodies(sites, (site, templates) => `${templates.note(String(site.index))}\n${bodyOf(site)}`);
  const called = (await collectNotes(validated, marked, ['poc']))?.poc;
  const reached = targets.filter((_target, index) => called?.has(String(index)));
  return { ...parsedFix, targets: (reached.length > 0 ? reached : targets).slice(0, MOST_TARGETS) };
}
