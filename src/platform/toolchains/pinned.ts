import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../lib/errors.js';
import { findProgram } from '../host/programs.js';
import { installTool } from './conda.js';
import { CHANNEL } from './conda-client.js';
import { askVersion, hostProvider } from './host.js';
import { compareVersions, type InstalledTool, meets, type Pin, type PinnableTool, versionIn } from './pin.js';
import type { Tool, Toolchain, ToolchainProvider } from './toolchain.js';

type Installed = Map<Pin, InstalledTool>;

/** The host's tools, with one from conda-forge in place of each that does not meet its pin. */
export function pinnedProvider(pins: readonly Pin[]): ToolchainProvider {
  return { resolve: (tools) => resolvePinned(tools, pins) };
}

async function resolvePinned(tools: readonly Tool[], pins: readonly Pin[]): Promise<Toolchain> {
  const installed: Installed = new Map();
  // Each tool that is replaced takes its folder off the PATH, which may change what the others' names lead to.
  for (;;) {
    const host = await hostProvider.resolve(listHostTools(tools, pins, installed));
    const open = pins.filter((pin) => !installed.has(pin));
    const found = await Promise.all(open.map(({ tool }) => findVersion(tool, host)));
    const index = open.findIndex(({ version }, place) => !meets(found[place] ?? 'none', version));
    const unmet = open[index];
    if (!unmet) return combine(host, installed);
    installed.set(unmet, await installOrExplain(unmet, found[index]));
  }
}

/** A pinned tool is optional on the host, since it can be installed. */
function listHostTools(tools: readonly Tool[], pins: readonly Pin[], installed: Installed): Tool[] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  for (const pin of pins) {
    const { program, programs } = pin.tool;
    if (!byName.has(program.name)) byName.set(program.name, program);
    for (const name of programs) {
      const tool = byName.get(name);
      if (installed.has(pin)) byName.delete(name);
      else if (tool) byName.set(name, { ...tool, isOptional: true });
    }
  }
  return [...byName.values()];
}

/** Of the program that a step would start, which need not be the first on the user's own PATH. */
export async function findVersion(tool: PinnableTool, { env }: Toolchain): Promise<string | undefined> {
  const program = findProgram(tool.program.name, env.PATH);
  const printed = program && (await askVersion(program, tool.program));
  return printed && versionIn(tool, printed);
}

async function installOrExplain(pin: Pin, onHost: string | undefined): Promise<InstalledTool> {
  try {
    return await installTool(pin);
  } catch (error) {
    if (!(error instanceof MachineError)) throw error;
    const lack = `${pin.tool.name} ${pin.version} is pinned, and this machine has ${onHost ?? 'none'}`;
    const wayOut = "--toolchain host runs on the machine's own tools.";
    throw new MachineError(error.reason, `${lack}. ${error.message}\n${wayOut}`, { cause: error });
  }
}

function combine(host: Toolchain, installed: Installed): Toolchain {
  const all = [...installed];
  const clients = all.filter(([{ tool }, { version }]) => compareVersions(version, tool.oldestClient ?? '0') >= 0);
  const versions = all.map(([{ tool }, { version, build }]) => [tool.name, `${version} (${CHANNEL}, ${build})`]);
  return {
    shown: [...all.map(([, { folder }]) => folder), ...host.shown],
    pinnedPrograms: all.flatMap(([, { bin }]) => readdirSync(bin).map((name) => join(bin, name))),
    env: variablesOf(all, host.env.PATH),
    versions: { ...Object.fromEntries(versions), ...host.versions },
    ...(clients.length > 0 && { clientEnv: variablesOf(clients, process.env.PATH) }),
  };
}

function variablesOf(installed: readonly [Pin, InstalledTool][], laterPath = ''): Record<string, string> {
  const own = installed.map(([{ tool }, installation]) => tool.env?.(installation));
  const bins = installed.map(([, { bin }]) => bin);
  return Object.assign({}, ...own, { PATH: [...bins, laterPath].join(':') });
}
