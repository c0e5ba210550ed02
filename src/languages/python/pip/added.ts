import type { FileChange } from '../../../lib/diff/changes.js';
import { parseToml } from '../../../lib/documents.js';
import { distinct } from '../../../lib/groups.js';
import type { Clients } from '../../../platform/toolchains/clients.js';
import { foreignPackage, limitAdditions, NO_PACKAGES, requireReadable } from '../../additions.js';
import { type AdditionContext, type LackingPackage, type Packages, UnavailablePackage } from '../../package-manager.js';
import { addedDeclarations } from './declarations.js';
import { describeEnvironment, type PythonEnvironment } from './environment.js';
import { isRunner, placeWheels } from './placement.js';
import { type Declaration, isRequirement, nameOf } from './requirement.js';
import { ConflictingPackages, examineRequirements, fetchWheels, hasRelease } from './wheels.js';

interface Target extends PythonEnvironment {
  clients: Clients;
}

/** They are passed to Python in one argument. */
const MOST_EXAMINED = 500;

export async function fetchAddedWheels(changes: readonly FileChange[], context: AdditionContext): Promise<Packages> {
  requireReadable(changes, 'pyproject.toml', parseToml);
  const added = await addedDeclarations(changes, context.base);
  const foreign = added.find(({ text, use }) => use === 'required' && !isRequirement(text));
  if (foreign) throw foreignPackage(foreign.text);
  const named = added.filter(({ text }) => isRequirement(text) && !isRunner(nameOf(text)));
  if (named.length === 0) return NO_PACKAGES;

  const target = { ...(await describeEnvironment(context)), clients: context.toolchain };
  const wanted = limitAdditions(await findUnmet(named, target));
  if (wanted.length === 0) return NO_PACKAGES;
  const { site, lacking } = await fetchWhatCanBeHad(wanted, target);
  return { ...(site === undefined ? NO_PACKAGES : await placeWheels(site, context)), lacking };
}

async function findUnmet(added: readonly Declaration[], target: Target): Promise<Declaration[]> {
  const { installed, clients, version } = target;
  const applies = ({ text, use }: Declaration): boolean =>
    installed.has(nameOf(text)) ? use !== 'development' : use !== 'pin';
  const asked = added.filter(applies).slice(0, MOST_EXAMINED);
  const pairs = asked.map(({ text }): [string, string | undefined] => [text, installed.get(nameOf(text))]);
  const answers = await examineRequirements(clients, version, pairs);
  return asked.flatMap((declaration, index) => {
    const answer = answers[index];
    if (answer?.state === 'invalid' && declaration.use === 'required')
      throw new UnavailablePackage(`${declaration.text} is not a valid requirement`);
    return answer?.state === 'unmet' ? [{ ...declaration, text: answer.plain }] : [];
  });
}

/** All at once if that works. Otherwise one more at a time, to learn which is at fault. */
async function fetchWhatCanBeHad(
  wanted: readonly Declaration[],
  target: Target,
): Promise<{ site?: string; lacking: LackingPackage[] }> {
  const whole = await attempt(wanted, target);
  if (typeof whole === 'string') return { site: whole, lacking: [] };
  const accepted: Declaration[] = [];
  const lacking: LackingPackage[] = [];
  let site: string | undefined;
  for (const next of wanted) {
    const result = wanted.length === 1 ? whole : await attempt([...accepted, next], target);
    if (typeof result === 'string') {
      accepted.push(next);
      site = result;
    } else if (await comesAsSource(next, result, target)) {
      lacking.push(lackOf(next, target));
    } else if (next.use === 'required') {
      throw result;
    }
  }
  return { site, lacking };
}

/** The case's other packages keep their versions, unless the new ones rule that out. */
async function attempt(wanted: readonly Declaration[], target: Target): Promise<string | UnavailablePackage> {
  const requirements = distinct(wanted.map(({ text }) => text));
  const constraints = [...target.installed].map(([name, version]) => `${name}==${version}`);
  const ofOthers = constraints.filter((pin) => !requirements.some((text) => nameOf(text) === nameOf(pin)));
  const fetch = (pins: readonly string[]): Promise<string | UnavailablePackage> =>
    fetchWheels(target.clients, { ...target, requirements, constraints: pins }).catch((error) => {
      if (error instanceof UnavailablePackage) return error;
      throw error;
    });
  const first = await fetch(ofOthers);
  return first instanceof ConflictingPackages && ofOthers.length > 0 ? fetch([]) : first;
}

/** Building it would run its code. Where another version is installed, that one would be graded in its place. */
async function comesAsSource({ text }: Declaration, error: UnavailablePackage, target: Target): Promise<boolean> {
  if (error instanceof ConflictingPackages || target.installed.has(nameOf(text))) return false;
  return hasRelease(target.clients, text);
}

function lackOf({ text }: Declaration, { version }: Target): LackingPackage {
  const name = nameOf(text);
  // A module's name is mostly a part of its package's, as with PyYAML and python-dateutil.
  const isOfPackage = (module: string): boolean => module.length > 2 && name.includes(nameOf(module));
  return {
    description: `${text}, which cannot be installed from wheels on Python ${version}`,
    explains: (log) =>
      [...log.matchAll(/No module named \W{0,6}(\w+)/g)].some(([, module = '']) => isOfPackage(module)),
  };
}
