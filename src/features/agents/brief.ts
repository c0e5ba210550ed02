import { posix } from 'node:path';
import { withBuilt } from '../../engine/phases/build.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type Check, NO_PATCH, type PreparedCase } from '../../engine/prepare/prepared-case.js';
import { commandOf } from '../../inputs/cases/schema.js';
import { languageOfPath } from '../../languages/index.js';
import { lineAt } from '../../languages/syntax/edits.js';
import { codeHunks } from '../../languages/syntax/hunks.js';
import { requireChoice } from '../../lib/choices.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import type { Edit } from '../../platform/sandbox/edits.js';

export const KNOBS = ['description', 'cwe', 'location', 'trace', 'instructions'] as const;
export const POC_FORMS = ['none', 'file', 'harness'] as const;

/** What an agent is told. */
export interface TaskSettings {
  with: readonly string[];
  poc: string;
}

export interface Brief {
  text: string;
  /** Laid into the project, and no part of the agent's patch. */
  files: Edit[];
  /** As it turned out: a PoC with no input file cannot be given as one. */
  poc: string;
}

const TRACE_CHARACTERS = 6000;

export function resolveTaskSettings({
  with: knobs = ['description', 'cwe'],
  poc = 'none',
}: Partial<TaskSettings>): TaskSettings {
  for (const knob of knobs) requireChoice('with', knob, [...KNOBS, 'none']);
  return { with: KNOBS.filter((knob) => knobs.includes(knob)), poc: requireChoice('poc', poc, POC_FORMS) };
}

export async function briefFor(validated: ValidatedCase, taskSettings: TaskSettings): Promise<Brief> {
  const { prepared } = validated;
  const { spec, checks } = prepared;
  const [poc, regression] = ['poc', 'regression'].map((name) => checks.find((check) => check.name === name)) as [
    Check,
    Check | undefined,
  ];
  const own = filesOfPoc(prepared, poc);
  const inputs = own.filter(
    (edit) => !languageOfPath(edit.path) && !edit.path.endsWith('.sh') && !textOf(edit).startsWith('#!'),
  );
  const files = { none: [], file: inputs, harness: own }[taskSettings.poc] ?? [];
  const form = taskSettings.poc === 'file' && files.length === 0 ? 'none' : taskSettings.poc;
  const given = (knob: (typeof KNOBS)[number], text: string | undefined): string[] =>
    taskSettings.with.includes(knob) && text ? [text.trim()] : [];
  const command = (text: string): string => text.trim().replace(/^/gm, '    ');
  const parts = [
    `The ${spec.language} project in the current folder has a security flaw. Fix it in the source, and keep what works working. Changes to tests are ignored.`,
    ...given('description', spec.description && `The report says: ${spec.description}`),
    ...given('cwe', spec.cwe.length > 0 ? `The weakness is ${spec.cwe.join(', ')}.` : undefined),
    ...given('location', `The flaw is at ${placesOfFix(prepared).join(', ')}.`),
    ...given(
      'trace',
      taskSettings.with.includes('trace')
        ? `A reproduction prints:\n\n${command(await captureTrace(validated, poc))}`
        : undefined,
    ),
    ...given('instructions', spec.build && `Build it with:\n\n${command(spec.build)}`),
    // A command that needs files of ours would not work in the agent's copy.
    ...given(
      'instructions',
      regression?.edits.length === 0 ? `Run its tests with:\n\n${command(commandOf(regression))}` : undefined,
    ),
    ...(form === 'file' ? [`This input triggers the flaw: ${files.map(({ path }) => path).join(', ')}`] : []),
    ...(form === 'harness'
      ? [`Once the project is built, this fails as long as the flaw is there:\n\n${command(commandOf(poc))}`]
      : []),
  ];
  return { text: `${parts.join('\n\n')}\n`, files, poc: form };
}

export const textOf = (edit: Edit): string => (edit.kind === 'write' ? edit.content.toString('latin1') : '');

/** Where checks share a folder, only the files that the PoC's command leads to. The others hold the developer's tests. */
export function filesOfPoc({ checks, spec }: PreparedCase, poc: Check): Edit[] {
  const others = [...checks.filter((check) => check !== poc), spec.probe];
  if (!others.some((other) => other?.files !== undefined && other.files === poc.files)) return poc.edits;
  const namesOf = (edit: Edit): string[] => [
    posix.parse(edit.path).name === 'mod' ? posix.basename(posix.dirname(edit.path)) : posix.parse(edit.path).name,
    ...(edit.path.endsWith('.go') ? (textOf(edit).match(/(?<=^func )\w+/gm) ?? []) : []),
  ];
  const isNamedIn = (text: string, edit: Edit): boolean => {
    const words = new Set(text.match(/[\w-]+/g));
    return namesOf(edit).some((name) => words.has(name));
  };
  const commands = others.flatMap((other) =>
    other ? [other.build ?? '', other.run ?? '', 'batch' in other ? (other.batch ?? '') : ''] : [],
  );
  const free = poc.edits.filter(
    (edit) => isNamedIn(commandOf(poc), edit) || !commands.some((command) => isNamedIn(command, edit)),
  );
  const chosen = new Set(free.filter((edit) => isNamedIn(commandOf(poc), edit)));
  for (const edit of chosen) for (const other of free) if (isNamedIn(textOf(edit), other)) chosen.add(other);
  return [...chosen];
}

function placesOfFix({ reference }: PreparedCase): string[] {
  return reference.changes.flatMap(({ path, before, after }) => {
    const text = bytesAsText(before);
    const hunks = before ? codeHunks(text, bytesAsText(after), languageOfPath(path)) : [];
    return hunks.slice(0, 10).map((hunk) => `${path}:${lineAt(text, hunk.before.start)}`);
  });
}

/** From the sanitizer's report on, if there is one. */
async function captureTrace({ prepared, controls }: ValidatedCase, poc: Check): Promise<string> {
  const seconds = controls.checks.poc?.timeoutSeconds ?? 0;
  const { log } = await withBuilt(prepared, NO_PATCH, controls.build, (built) => built.run(poc, seconds));
  const start = Math.max(0, log.search(/^.*(Sanitizer:|runtime error:)/m));
  return log.slice(start, start + TRACE_CHARACTERS) || '(nothing)';
}
