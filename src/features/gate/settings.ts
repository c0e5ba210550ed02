import { join } from 'node:path';
import * as z from 'zod';
import { pattern, projectPath, seconds, text } from '../../inputs/cases/fields.js';
import { probeSchema } from '../../inputs/cases/probe-schema.js';
import { listOf, pinsSchema, resultsPattern } from '../../inputs/cases/schema.js';
import { LANGUAGES } from '../../languages/language.js';
import { fileIn, folderTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import { readYaml } from '../../lib/tables/yaml-file.js';
import { REPORT_FORMATS } from '../../lib/test-reports/report.js';

export const SETTINGS_FILE = 'patchassay.yaml';

const settingsSchema = z.strictObject({
  version: z.literal(1, 'must be 1; a later version needs a later patchassay').default(1),
  language: z.enum(LANGUAGES).optional(),
  toolchain: pinsSchema.optional(),
  packages: listOf(text).default([]),
  setup: text.optional(),
  build: text.optional(),
  build_options: text.optional(),
  test: z
    .strictObject({
      run: text,
      report: z.enum(REPORT_FORMATS).default('exit'),
      results: resultsPattern.optional(),
      expect: pattern.optional(),
    })
    .optional(),
  repeats: z.int().min(1, 'must be at least 1').max(1000).default(3),
  timeout: seconds.optional(),
  protect: listOf(text).default([]),
  accept: listOf(text).default([]),
  probe: probeSchema.optional(),
});

export type Settings = z.output<typeof settingsSchema>;

/** `folder` is the project as the base has it. `shownAs` names its settings file in errors. */
export async function readSettings(folder: string, shownAs: string): Promise<Settings> {
  const tree = folderTree(folder);
  const file = fileIn(tree, SETTINGS_FILE);
  if (file?.mode === 'symlink') throw new InputError('is a link; it must be a file', { file: shownAs });
  const lines = file?.content.toString().split(/[\r\n]/) ?? [];
  if (lines.every((line) => /^\s*(#|$)/.test(line))) return settingsSchema.parse({});
  const numbers = ['version', 'repeats', 'timeout', 'inputs'];
  const { value, mistake } = await readYaml(join(folder, SETTINGS_FILE), settingsSchema, numbers, shownAs);
  for (const field of ['files', 'seeds'] as const) {
    const path = value.probe?.[field];
    if (path === undefined) continue;
    const inside = projectPath.safeParse(path).data;
    if (inside === undefined || tree.read(inside) !== 'directory')
      throw mistake(['probe', field], `the base has no folder ${path}`);
  }
  return value;
}
