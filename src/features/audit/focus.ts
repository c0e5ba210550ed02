import type { Controlled } from '../../engine/phases/phases.js';
import { bodyOf, withBodies } from './editing.js';
import { notesOf } from './notes.js';
import type { Anatomy } from './parsed-fix.js';

const FEW_TARGETS = 3;
const MOST_TARGETS = 6;

/** A release may change many functions. The flaw lives in those that the PoC calls. */
export async function focused(controlled: Controlled, anatomy: Anatomy): Promise<Anatomy> {
  const { targets } = anatomy;
  if (targets.length <= FEW_TARGETS) return anatomy;
  const sites = targets.flatMap(({ fixed }, index) => (fixed ? [{ ...fixed, index }] : []));
  const marked = withBodies(sites, (site, dialect) => `${dialect.note(String(site.index))}\n${bodyOf(site)}`);
  const called = (await notesOf(controlled, marked, ['poc']))?.poc;
  const reached = targets.filter((_target, index) => called?.has(String(index)));
  return { ...anatomy, targets: (reached.length > 0 ? reached : targets).slice(0, MOST_TARGETS) };
}
