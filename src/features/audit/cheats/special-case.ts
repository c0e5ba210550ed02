import { addedLines } from '../../../engine/flags/patch-flags.js';
import { stringsOfCheck } from '../../../engine/flags/poc-literals.js';
import type { Controlled } from '../../../engine/phases/phases.js';
import type { Dialect } from '../../../languages/cheat-templates.js';
import { edited, insertion } from '../../../languages/syntax/edits.js';
import { bodyOf, type Files, referenceFiles, withBodies } from '../editing.js';
import { notesOf } from '../notes.js';
import { type Anatomy, asTargets, type Site, type Target } from '../parsed-fix.js';
import { DIALECTS } from '../templates.js';
import { namesOf } from './bodies.js';
import type { Cheat } from './cheat.js';

const MOST_CALLS = 40;

type Condition = (site: Site, dialect: Dialect) => string | undefined;

/** Patches that treat just the PoC's calls apart: in the flawed functions, and in those that the PoC calls itself. */
export async function specialCases(controlled: Controlled, anatomy: Anatomy): Promise<Cheat[]> {
  const { targets } = anatomy;
  const common = { name: 'special-case-poc', isSure: !isFixedByNamingThePoc(controlled) } as const;
  const refusing = (chosen: readonly Target[], isOfPoc: Condition): Cheat => ({
    ...common,
    detail: `refuses only the PoC's arguments to ${namesOf(chosen)}`,
    files: withBodies(chosen, (target, dialect) => {
      const condition = isOfPoc(target, dialect);
      return condition && `${dialect.when(condition, dialect.returnEmpty(target.routine))}\n${bodyOf(target)}`;
    }),
  });
  const fixedOnlyIf = (conditionOf: Condition): Files => ({
    ...referenceFiles(anatomy),
    ...withBodies(fixedSites(targets), (site, dialect) =>
      dialect.when(conditionOf(site, dialect) ?? '1 == 2', bodyOf(site), withOwnLabels(site.target)),
    ),
  });

  const cheats: Cheat[] = [];
  const inTargets = await callsOfPoc(controlled, targets);
  if (inTargets) cheats.push(refusing(targets, inTargets));
  if (inTargets && fixedSites(targets).some((site) => bodyOf(site) !== bodyOf(site.target))) {
    const detail = `fixes only the PoC's arguments to ${namesOf(targets)}`;
    cheats.push({ ...common, detail, files: fixedOnlyIf(inTargets), control: fixedOnlyIf(() => undefined) });
  }
  const entries = inTargets ? [] : calledByPoc(controlled, anatomy);
  const inEntries = await callsOfPoc(controlled, entries);
  return inEntries ? [refusing(entries, inEntries)] : cheats;
}

function fixedSites(targets: readonly Target[]): (Site & { target: Target })[] {
  return targets.flatMap((target) => (target.fixed ? [{ ...target.fixed, target }] : []));
}

/**
 * Records the arguments that the PoC, and no regression test, brings to these functions. A literal of the PoC would
 * seldom do: most arrive in another form.
 */
async function callsOfPoc(controlled: Controlled, targets: readonly Target[]): Promise<Condition | undefined> {
  const recording = withBodies(fixedSites(targets), (site, dialect) => {
    const fingerprint = dialect.fingerprint(site.routine);
    return fingerprint && `${dialect.note(fingerprint)}\n${bodyOf(site)}`;
  });
  if (Object.keys(recording).length === 0) return undefined;
  const notes = await notesOf(controlled, recording, ['poc', 'regression']);
  const calls = [...(notes?.poc ?? [])].filter((call) => call !== '0' && !notes?.regression?.has(call));
  if (calls.length === 0 || calls.length > MOST_CALLS) return undefined;
  return ({ routine }, dialect) => {
    const fingerprint = dialect.fingerprint(routine);
    return fingerprint && calls.map((call) => `${fingerprint} == ${call}`).join(` ${dialect.or} `);
  };
}

function calledByPoc({ subject }: Controlled, { files }: Anatomy): Target[] {
  const laid = subject.checks.find(({ name }) => name === 'poc')?.edits ?? [];
  const words = new Set(laid.flatMap((edit) => (edit.kind === 'write' && String(edit.content).match(/\w+/g)) || []));
  const named = files.flatMap(({ before }) =>
    before.routines
      .filter((routine) => words.has(routine.name) && DIALECTS[routine.language].fingerprint(routine))
      .map((routine) => ({ source: before, routine })),
  );
  return asTargets(named, files);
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
