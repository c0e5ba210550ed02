import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError, messageOf } from '../../../lib/errors.js';
import { unlessGone } from '../../../lib/files.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { mustRunOnHost } from '../../../platform/host/programs.js';
import type { Clients } from '../../../platform/toolchains/clients.js';
import { UnavailablePackage } from '../../package-manager.js';
import type { PythonEnvironment } from './environment.js';
import { askIndex, runPython } from './pip.js';

/** Any reason but a 404 for which pip has not seen a package's page. */
const INDEX_PROBLEM =
  /Could not fetch URL \S+: (?!404 ).*|Skipping page .*|Ignoring indexes.*|.*is not a trusted or secure host/;
const NO_WHEEL = /No matching distribution|requires a different Python/;
const CONFLICT = /ResolutionImpossible|ResolutionTooDeep|resolution-too-deep/;

const EXAMINE = `
import json, sys
from pip._vendor.packaging.requirements import Requirement
from pip._vendor.packaging.utils import canonicalize_name

python, pairs = json.loads(sys.argv[1])
markers = {"python_full_version": python, "python_version": ".".join(python.split(".")[:2]), "extra": ""}

def examine(text, version):
    try:
        wanted = Requirement(text)
        if wanted.marker and not wanted.marker.evaluate(markers):
            return {"state": "met"}
    except Exception:
        return {"state": "invalid"}
    extras = "[%s]" % ",".join(sorted(wanted.extras)) if wanted.extras else ""
    try:
        # An extra brings packages of its own.
        is_met = version and not extras and wanted.specifier.contains(version, prereleases=True)
    except Exception:
        is_met = False
    return {"state": "met" if is_met else "unmet", "plain": canonicalize_name(wanted.name) + extras + str(wanted.specifier)}

print(json.dumps([examine(*pair) for pair in pairs]))
`;

const HAS_RELEASE = `
def has_release(finder, session, text):
    wanted = Requirement(text)
    return any(wanted.specifier.contains(str(found.version), prereleases=True) for found in finder.find_all_candidates(wanted.name))

has_release.any_python = False
answer(has_release)
`;

/** `plain` has no marker, and cannot be taken for the name of a file. */
export type Examined = { state: 'met' | 'invalid' } | { state: 'unmet'; plain: string };

/** For each pair, whether pip would be content with that version, or with none. */
export async function examineRequirements(
  clients: Clients,
  python: string,
  pairs: readonly [requirement: string, version: string | undefined][],
): Promise<Examined[]> {
  return JSON.parse(await runPython(clients, ['-c', EXAMINE, JSON.stringify([python, pairs])]));
}

/** Also one that comes as source alone. */
export function hasRelease(clients: Clients, requirement: string): Promise<boolean> {
  return askIndex(clients, HAS_RELEASE, [requirement]);
}

export class ConflictingPackages extends UnavailablePackage {}

export interface WheelRequest extends Pick<PythonEnvironment, 'version' | 'pipOptions'> {
  /** Names with versions. */
  requirements: readonly string[];
  /** The versions to take of whatever else they need. */
  constraints: readonly string[];
}

/** Returns a folder with the unpacked wheels. That runs none of their code. */
export async function fetchWheels(clients: Clients, request: WheelRequest): Promise<string> {
  const { requirements, constraints, version, pipOptions } = request;
  const key = contentKey(['pypi', requirements, constraints, version, pipOptions, process.arch]);
  const home = await cachedFolder('packages', key, async (folder) => {
    mkdirSync(join(folder, 'site'));
    await withTemporaryFolder((work) => install(clients, request, work, join(folder, 'site')));
    await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', join(folder, 'site')]);
  });
  return join(home, 'site');
}

async function install(clients: Clients, request: WheelRequest, work: string, target: string): Promise<void> {
  const { requirements, constraints, pipOptions } = request;
  const log = join(work, 'pip.log');
  writeFileSync(join(work, 'constraints.txt'), constraints.join('\n'));
  const options = [
    '--only-binary',
    ':all:',
    '--quiet',
    '--no-input',
    '--log',
    log,
    '-c',
    join(work, 'constraints.txt'),
  ];
  try {
    await runPython(clients, ['-m', 'pip', 'install', ...options, ...pipOptions, '-t', target, ...requirements]);
  } catch (error) {
    // pip says the same of a package that does not exist and of an index that does not answer. Only its log differs.
    const [problem] = INDEX_PROBLEM.exec(unlessGone(() => readFileSync(log, 'utf8')) ?? '') ?? [];
    if (problem) throw new MachineError('fetch-failed', `pip failed: ${problem}`);
    const names = requirements.join(', ');
    if (CONFLICT.test(messageOf(error))) throw new ConflictingPackages(`no set of wheels meets ${names}`);
    if (NO_WHEEL.test(messageOf(error))) throw new UnavailablePackage(`the index has no wheel for ${names}`);
    throw error;
  }
}
