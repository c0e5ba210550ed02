import * as z from 'zod';
import { byRegistry } from '../../../languages/registries.js';
import { pattern, projectPath } from '../fields.js';

const imagePath = z.string().regex(/^\/[^/]/, 'must be an absolute path in the image');

const sourceFields = {
  dir: z.string().min(1).describe('A folder, relative to the case.'),
  ...byRegistry(({ spelling, hint }) => z.string().regex(spelling, `must be ${hint}`)),
  sum: z.string().regex(/^h1:[\w+/]{43}=$/, 'must be as go.sum has it, starting with h1:'),
  integrity: z.string().regex(/^sha(1|256|384|512)-[\w+/]+=*$/, 'must be as `npm view NAME dist.integrity` prints it'),
  debian: z
    .string()
    .regex(
      /^[a-z0-9][a-z0-9+.-]+@\d[\w.+~-]*$/,
      'must be a source package and its upstream version, such as cjson@1.7.15',
    ),
  git: z
    .string()
    .regex(/^[^-\s]/, 'must be an address or a folder')
    .describe('An address, or a folder relative to the case.'),
  commit: z.string().regex(/^[0-9a-f]{7,40}\^?$/, 'must be a commit hash, with ^ after it for its parent'),
  mirror: z.string().min(1).describe('A clone, relative to the case, that stands in for `git` where it exists.'),
  submodules: z.array(projectPath).describe('The submodules to take. Without it, all of them.'),
  image: z.string().regex(/^[\w./][^\s@]*$/, 'must be a name with a tag, or a saved .tar archive; `sha256` pins it'),
  workdir: z.string().min(1).describe("The project's folder in the image."),
  hide: z.array(imagePath).describe('Paths to remove from the image, such as a copy of the fix.'),
  withhold: z.array(imagePath).describe('Paths of the image that the checks need, and that an agent must not read.'),
  writable: z.array(imagePath).describe('Folders of the image that the build writes to.'),
  root: projectPath.describe('The folder of the source that is the project.'),
  url: z.url({ protocol: /^(https?|file)$/, error: 'must be an http, https or file address' }),
  sha256: z
    .string()
    .regex(/^[0-9a-fA-F]{64}$/, 'must be 64 hexadecimal digits')
    .toLowerCase(),
};

const fields = z.strictObject(sourceFields).partial();

export type Source = z.output<typeof fields>;

type Companions = Record<'needs' | 'allows', (keyof Source)[]>;

/** For each kind of source, the other fields that it needs and those that it allows. The first kind present decides. */
const KINDS = {
  dir: { needs: [], allows: [] },
  ...byRegistry(
    ({ pin, needsPin }): Companions => (needsPin ? { needs: [pin], allows: [] } : { needs: [], allows: [pin] }),
  ),
  debian: { needs: ['sha256'], allows: ['url'] },
  git: { needs: ['commit'], allows: ['mirror', 'submodules'] },
  image: { needs: [], allows: ['sha256', 'workdir', 'hide', 'withhold', 'writable'] },
  url: { needs: ['sha256'], allows: [] },
} satisfies Partial<Record<keyof Source, Companions>>;

export type SourceKind = keyof typeof KINDS;

function detectSourceKind(source: Source): SourceKind | undefined {
  return (Object.keys(KINDS) as SourceKind[]).find((kind) => source[kind] !== undefined);
}

function checkKind(source: Source, context: z.RefinementCtx, otherKinds: string[] = []): void {
  const complain = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', path, message });
  const kind = detectSourceKind(source);
  if (!kind) {
    complain(`needs one of ${[...otherKinds, ...Object.keys(KINDS)].join(', ')}`);
    return;
  }
  const { needs, allows }: Companions = KINDS[kind];
  const permitted = [kind, ...needs, ...allows];
  // In an image, `workdir` names the project.
  if (kind !== 'image') permitted.push('root');
  for (const key of Object.keys(sourceFields) as (keyof Source)[]) {
    if (needs.includes(key) && !source[key]) complain(`\`${kind}\` needs \`${key}\` beside it`);
    if (source[key] && !permitted.includes(key)) complain(`does not go with \`${kind}\``, key);
  }
}

export const sourceSchema = fields.superRefine((source, context) => checkKind(source, context));

export const fixSchema = fields
  .extend({
    patch: z.string().min(1).optional().describe('A diff in the folder of the case.'),
    paths: z
      .array(projectPath)
      .min(1)
      .optional()
      .describe('The files or folders to take. Without it, all that differ.'),
    hunks: pattern.optional().describe('Of their differences, take only the hunks that match this regular expression.'),
    hunks_at: z
      .array(z.string().regex(/^.+:\d+$/, 'must be a file and a line, such as lib/parse.js:120'))
      .min(1)
      .optional()
      .describe('Of their differences, take only the hunks at these lines of the vulnerable code.'),
  })
  .superRefine((fix, context) => {
    const other = Object.keys(fix).find((key) => key !== 'patch');
    if (!fix.patch) checkKind(fix, context, ['patch']);
    else if (other) context.addIssue({ code: 'custom', path: [other], message: 'does not go with `patch`' });
  });
