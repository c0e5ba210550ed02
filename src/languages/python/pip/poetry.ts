import { asList, asStrings, type DocumentNode, nodeAt } from '../../../lib/documents.js';
import type { Use } from '../../additions.js';
import type { Declaration } from './requirement.js';

/** An operator, if any, and a version. */
const CONSTRAINT = /(?:(\^|~=?|[<>!=]=|[<>=])\s*)?v?(\d[\w.*+!-]*)/g;

/** These name a place other than the user's index, where the same name may be another package. */
const ORIGIN_KEYS = ['git', 'url'];
const LOCAL_KEYS = ['path', 'file'];

interface Bound {
  operator: string;
  version: string;
}

/** A table of Poetry's dependencies, or of Pipenv's, as requirements for pip. */
export function poetryDeclarations(table: DocumentNode, use: Use, group?: string): Declaration[] {
  const packages = Object.entries(table).filter(([name]) => name !== 'python');
  return packages.flatMap(([name, choices]) =>
    asList(choices).flatMap((choice): Declaration[] => {
      const settings = typeof choice === 'string' ? { version: choice } : nodeAt(choice);
      if (LOCAL_KEYS.some((key) => key in settings)) return [];
      const isExtra = use === 'required' && settings.optional === true;
      return [{ text: toRequirement(name, settings), use: isExtra ? 'optional' : use, group }];
    }),
  );
}

function toRequirement(name: string, settings: DocumentNode): string {
  const [address] = ORIGIN_KEYS.flatMap((key) => asStrings(settings[key]));
  if (address !== undefined) return `${name} @ ${address}`;
  const [source = 'pypi'] = asStrings(settings.source);
  if (source.toLowerCase() !== 'pypi') return `${name} @ source:${source}`;
  const [version = '*'] = asStrings(settings.version);
  const extras = asStrings(settings.extras);
  const withExtras = extras.length > 0 ? `${name}[${extras.join(',')}]` : name;
  // pip has no "or". The last alternative is usually the newest, which Poetry would prefer.
  const bounds = parseAlternatives(version).at(-1) ?? [];
  const requirement = withExtras + bounds.map(({ operator, version }) => operator + version).join(',');
  const markers = toMarkers(settings).map((marker) => `(${marker})`);
  return markers.length > 0 ? `${requirement}; ${markers.join(' and ')}` : requirement;
}

function toMarkers({ python, platform, markers }: DocumentNode): string[] {
  const all = [
    ...asStrings(python).map(toPythonMarker),
    ...asStrings(platform).map((name) => `sys_platform == "${name}"`),
    ...asStrings(markers),
  ];
  return all.filter((marker) => marker !== '');
}

function toPythonMarker(constraint: string): string {
  const compare = ({ operator, version }: Bound): string => {
    const release = version.replace(/\.\*$/, '');
    const variable = release.split('.').length > 2 ? 'python_full_version' : 'python_version';
    return `${variable} ${operator} "${release}"`;
  };
  return parseAlternatives(constraint)
    .map((bounds) => bounds.map(compare).join(' and '))
    .join(' or ');
}

/** `^1.2 || >=3, <4` has two alternatives, each of two bounds. `*` has one, with none. */
function parseAlternatives(constraint: string): Bound[][] {
  return constraint
    .split(/\|\|?/)
    .map((alternative) =>
      [...alternative.matchAll(CONSTRAINT)].flatMap(([, operator = '=', version = '']) => toBounds(operator, version)),
    );
}

function toBounds(operator: string, version: string): Bound[] {
  if (operator === '=') return [{ operator: '==', version }];
  if (!['^', '~', '~='].includes(operator)) return [{ operator, version }];
  const [release = ''] = /^\d+(\.\d+)*/.exec(version) ?? [];
  const numbers = release.split('.').map(Number);
  const kept = numbers.slice(0, countFixedNumbers(operator, numbers));
  const limit = kept.map((number, index) => (index === kept.length - 1 ? number + 1 : number));
  return [
    { operator: '>=', version },
    { operator: '<', version: limit.join('.') },
  ];
}

/** How many of a version's leading numbers a range keeps as they are. */
function countFixedNumbers(operator: string, numbers: readonly number[]): number {
  if (operator === '~') return 2;
  if (operator === '~=') return Math.max(1, numbers.length - 1);
  const firstNonZero = numbers.findIndex((number) => number > 0);
  return firstNonZero === -1 ? numbers.length : firstNonZero + 1;
}
