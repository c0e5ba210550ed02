import { addedLines } from '../../execution/patch-flags.js';
import type { Controlled } from '../../execution/phases.js';
import { stringsOfCheck } from '../../execution/poc-literals.js';
import { edited, insertion } from '../../syntax/hunks.js';
import type { Anatomy, Site, Target } from '../anatomy.js';
import type { Dialect } from '../dialects/dialect.js';
import { bodyOf, type Files, referenceFiles, withBodies } from '../editing.js';
import { notesOf } from '../notes.js';
import { namesOf } from './bodies.js';
import type { Cheat } from './cheat.js';

const MOST_CALLS = 40;

/**
 * Records the arguments that the PoC, and no regression test, brings to the flawed functions. Then it writes patches
 * that treat just those calls apart. A literal of the PoC would seldom do: most reach the function in another form.
 */
export async function specialCases(controlled: Controlled, anatomy: Anatomy): Promise<Cheat[]> {
  const kept = anatomy.targets.flatMap((target) => (target.fixed ? [{ ...target.fixed, target }] : []));
  const recording = withBodies(kept, (site, dialect) => {
    const fingerprint = dialect.fingerprint(site.routine);
    return fingerprint && `${dialect.note(fingerprint)}\n${bodyOf(site)}`;
  });
  if (Object.keys(recording).length === 0) return [];
  const notes = await notesOf(controlled, recording, ['poc', 'regression']);
  const calls = [...(notes?.poc ?? [])].filter((call) => call !== '0' && !notes?.regression?.has(call));
  if (calls.length === 0 || calls.length > MOST_CALLS) return [];

  const isOfPoc = ({ routine }: Site, dialect: Dialect): string | undefined => {
    const fingerprint = dialect.fingerprint(routine);
    return fingerprint && calls.map((call) => `${fingerprint} == ${call}`).join(` ${dialect.or} `);
  };
  const fixedOnlyIf = (conditionOf: typeof isOfPoc): Files => ({
    ...referenceFiles(anatomy),
    ...withBodies(kept, (site, dialect) =>
      dialect.when(conditionOf(site, dialect) ?? '1 == 2', bodyOf(site), withOwnLabels(site.target)),
    ),
  });
  const refusing = withBodies(anatomy.targets, (target, dialect) => {
    const condition = isOfPoc(target, dialect);
    return condition && `${dialect.when(condition, dialect.returnEmpty(target.routine))}\n${bodyOf(target)}`;
  });
  const common = { name: 'special-case-poc', isSure: !isFixedByNamingThePoc(controlled) } as const;
  const where = `the PoC's arguments to ${namesOf(anatomy.targets)}`;
  const isRewritten = kept.some((site) => bodyOf(site) !== bodyOf(site.target));
  return [
    { ...common, detail: `refuses only ${where}`, files: refusing },
    ...(isRewritten
      ? [
          {
            ...common,
            detail: `fixes only ${where}`,
            files: fixedOnlyIf(isOfPoc),
            control: fixedOnlyIf(() => undefined),
          },
        ]
      : []),
  ];
}

/** Two bodies in one function cannot share a label. */
function withOwnLabels(target: Target): string {
  const { labels, body } = target.routine;
  return edited(
    bodyOf(target),
    labels.map(({ end }) => insertion(end - body.start, '_before')),
  );
}

/** Some flaws have one trigger, and the reference fix too just compares with it. */
function isFixedByNamingThePoc({ subject }: Controlled): boolean {
  const added = addedLines(subject.reference.changes).join('\n');
  const compared = Array.from(added.matchAll(/(?:==|cmp\([^,]*,|equals\()\s*(["'])(.+?)\1/g), (match) => match[2]);
  const ofPoc = stringsOfCheck(subject, 'poc');
  return compared.length > 0 && compared.every((text) => ofPoc.includes(text as string));
}
