import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileState } from '../../../lib/diff/changes.js';
import { MachineError } from '../../../lib/errors.js';
import { withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines } from '../../../platform/host/programs.js';
import type { Clients } from '../../../platform/toolchains/clients.js';
import { textOf } from '../../additions.js';
import { runGo } from './client.js';

/** As `go mod edit -json` prints it. A folder has no version. */
interface Module {
  Path: string;
  Version?: string;
}

interface Printed {
  Module?: Module;
  Require?: (Module & { Indirect?: boolean })[] | null;
  Replace?: { Old: Module; New: Module }[] | null;
}

export interface Requirement {
  module: Module;
  replacement: Module | undefined;
  /** A module that becomes direct has packages imported that the case may never have fetched. */
  isDirect: boolean;
}

export interface GoMod {
  name?: string | undefined;
  /** Without those that a folder replaces. */
  requirements: Requirement[];
  /** Why go cannot read it. */
  problem?: string;
}

/** go only parses the file, and is given no network. */
export async function readGoMod(clients: Clients, file: FileState | null): Promise<GoMod> {
  if (!file) return { requirements: [] };
  const { ok, stdout, stderr } = await withTemporaryFolder((folder) => {
    // Under another name, so that go does not act on its `go` and `toolchain` lines.
    writeFileSync(join(folder, 'read.mod'), textOf(file));
    return runGo(clients, ['mod', 'edit', '-json', 'read.mod'], folder, join(folder, 'modules'), { GOPROXY: 'off' });
  });
  if (ok) return toGoMod(JSON.parse(stdout));
  const problem = lastLines(stderr, 2).replace(/\S*read\.mod/g, 'go.mod');
  if (stderr.includes('read.mod')) return { requirements: [], problem };
  throw new MachineError('fetch-failed', `go cannot read a go.mod: ${problem}`);
}

function toGoMod({ Module, Require, Replace }: Printed): GoMod {
  const requirements = (Require ?? []).map(({ Path, Version, Indirect }): Requirement => {
    const rules = (Replace ?? []).filter(({ Old }) => Old.Path === Path);
    const rule = rules.find(({ Old }) => Old.Version === Version) ?? rules.find(({ Old }) => !Old.Version);
    return { module: { Path, Version }, replacement: rule?.New, isDirect: !Indirect };
  });
  const fromOutside = requirements.filter(({ replacement }) => !replacement || replacement.Version);
  return { name: Module?.Path, requirements: fromOutside };
}

/** A go.mod of our own, with nothing but these names and versions. */
export function writeGoMod(requirements: readonly Requirement[]): string {
  const spell = ({ Path, Version }: Module): string => `${JSON.stringify(Path)} ${JSON.stringify(Version)}`;
  const lines = requirements.flatMap(({ module, replacement }) => [
    `require ${spell(module)}`,
    ...(replacement ? [`replace ${spell(module)} => ${spell(replacement)}`] : []),
  ]);
  return ['module dependent', ...lines, ''].join('\n');
}
