import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions, requireClient } from '../../../platform/toolchains/clients.js';
import { MissingTool, type Tool } from '../../../platform/toolchains/toolchain.js';

const PYTHON: Tool = { name: 'python3', debianPackage: 'python3-pip' };
const PIP: Tool = { name: 'pip', debianPackage: 'python3-pip' };

/** Our scripts do not run on an older Python, so the host's pip fetches for that. */
export const OLDEST_CLIENT = '3.6';

// Settings that are meant for installing into the user's own Python.
const OVERRIDES = { PIP_REQUIRE_VIRTUALENV: '0', PIP_USER: '0', PIP_DRY_RUN: '0', PIP_DISABLE_PIP_VERSION_CHECK: '1' };

/**
 * pip's commands build an sdist even to download it, which runs its code. Its finder and its session do not, and they
 * follow the user's indexes, logins and certificates all the same.
 */
const OPEN_INDEX = `
import json, sys
from pip._internal.commands import create_command
from pip._vendor.packaging.requirements import Requirement

def answer(ask):
    command = create_command("download")
    options, _ = command.parse_args(["--no-input", "--no-binary", ":none:", "--only-binary", ":none:"])
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, ignore_requires_python=ask.any_python)
        print(json.dumps(ask(finder, session, *sys.argv[1:])))
`;

const LIST_HASHES = `
from pip._internal.models.wheel import Wheel

def hashes(finder, session, *releases):
    def of(name, version):
        wanted = Requirement(name + "==" + version).specifier
        pages = finder._link_collector.collect_sources(name, candidates_from_page=lambda page: links_on(page))
        links = [link for source in pages.index_urls if source for link in source.page_candidates()]
        return sorted({
            link.hash for link in links
            if link.is_wheel and link.hash_name == "sha256" and any(word in link.filename for word in ("-any.", "linux"))
            and wanted.contains(Wheel(link.filename).version, prereleases=True)
        })
    def links_on(page):
        from pip._internal.index.collector import parse_links
        response = finder._link_collector.fetch_response(page)
        return list(parse_links(response)) if response else []
    return [of(*release.split("==")) for release in releases]

hashes.any_python = True
answer(hashes)
`;

/** Runs a script that calls `answer(function)` with the user's pip, and returns what the function does. */
export async function askIndex<T>(clients: Clients, script: string, args: readonly string[]): Promise<T> {
  const output = await runPython(clients, ['-c', OPEN_INDEX + script, ...args]);
  return JSON.parse(output.trimEnd().split('\n').at(-1) as string);
}

/** Unpacks exactly the wheels of a hashed requirements file into `target`. That runs none of their code. */
export async function installWheels(clients: Clients, requirementsFile: string, target: string): Promise<void> {
  const exactly = ['--no-deps', '--require-hashes', '--only-binary', ':all:', '--ignore-installed'];
  const quietly = ['--quiet', '--no-input', '--no-warn-script-location'];
  await runPython(clients, [
    '-m',
    'pip',
    'install',
    ...exactly,
    ...quietly,
    '--compile',
    '-t',
    target,
    '-r',
    requirementsFile,
  ]);
}

/** Resolves requirements to wheels, and pins each by the hashes of its files for every platform. */
export async function lockWheels(
  clients: Clients,
  requirements: readonly string[],
  constraints: readonly string[] = [],
): Promise<string[]> {
  const dryRun = ['install', '--dry-run', '--ignore-installed', '--only-binary', ':all:', '--quiet', '--report', '-'];
  const answer = await withTemporaryFolder((folder) => {
    writeFileSync(join(folder, 'constraints.txt'), constraints.join('\n'));
    return runPython(clients, ['-m', 'pip', ...dryRun, '-c', join(folder, 'constraints.txt'), ...requirements]);
  });
  const report: { install: { metadata: { name: string; version: string } }[] } = JSON.parse(answer);
  const releases = report.install.map(({ metadata }) => `${metadata.name.toLowerCase()}==${metadata.version}`).sort();
  const hashes = await askIndex<string[][]>(clients, LIST_HASHES, releases);
  return releases.map((release, index) =>
    [release, ...(hashes[index] ?? []).map((hash) => `--hash=sha256:${hash}`)].join(' \\\n    '),
  );
}

export async function runPython(clients: Clients, args: readonly string[]): Promise<string> {
  requireClient(clients, PYTHON, 'PyPI packages');
  const { ok, stdout, stderr } = await runOnHost('python3', args, clientOptions(clients, { env: OVERRIDES }));
  if (ok) return stdout;
  if (/No module named '?pip'?$/m.test(stderr)) throw new MissingTool(PIP, 'PyPI packages');
  if (/No space left on device/.test(stderr)) throw new MachineError('disk-full', `pip failed: ${lastLines(stderr)}`);
  const reason = /DO NOT MATCH THE HASHES/.test(stderr) ? 'hash-mismatch' : 'fetch-failed';
  throw new MachineError(reason, `pip failed: ${lastLines(stderr || stdout)}`);
}
