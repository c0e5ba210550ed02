import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { asStrings, nodeAt } from '../../lib/documents.js';
import type { Tool } from '../../platform/toolchains/toolchain.js';
import { textOf } from '../additions.js';
import type { PinRules } from '../pin-rules.js';
import { parseSettings } from '../toml-settings.js';
import { firstWordOf } from '../version-files.js';
import { OLDEST_CLIENT } from './pip/pip.js';
import { setupCfgOption } from './pip/setup-cfg.js';
import { setupPyStrings } from './pip/setup-py.js';

export const PYTHON_3: Tool = {
  name: 'python3',
  debianPackage: 'python3',
  homeArguments: ['-c', 'import sys; print(sys.prefix); print(sys.base_prefix)'],
};

export const PYTHON_PIN: PinRules = {
  name: 'python',
  program: PYTHON_3,
  packages: ['python'],
  companions: ['pip'],
  programs: ['python', 'python2', 'python3', 'pip', 'pip3'],
  oldestClient: OLDEST_CLIENT,
  env: ({ bin }) => ({
    PATCHASSAY_PYTHON: `${bin}/python`,
    // pip would otherwise change the installation, which then counts as damaged.
    PYTHONDONTWRITEBYTECODE: '1',
  }),
  seriesLength: 2,
  // pip cannot write a lock on an older one.
  series: [
    ['3.7', '2018-06'],
    ['3.8', '2019-10'],
    ['3.9', '2020-10'],
    ['3.10', '2021-10'],
    ['3.11', '2022-10'],
    ['3.12', '2023-10'],
    ['3.13', '2024-10'],
    ['3.14', '2025-10'],
  ],
  readVersionFile: (tree) => firstWordOf(tree, '.python-version'),
  readSupport,
};

async function readSupport(tree: FileTree): Promise<(series: string) => boolean> {
  const { default: semver } = await import('semver');
  const clauses = (await readRequiresPython(tree)).split(',').map((clause) => clause.replace(/\s+/g, ''));
  const allows = (clause: string, series: string): boolean => {
    if (clause.startsWith('!=')) return clause !== `!=${series}.*`;
    // `~=3.7` allows 3.8, and `~=3.7.1` does not.
    const compatible = clause.split('.').length > 2 ? '~' : '^';
    const range = semver.validRange(clause.replace('~=', compatible).replace('==', '='));
    return semver.intersects(range ?? '*', series);
  };
  return (series) => clauses.every((clause) => allows(clause, series));
}

async function readRequiresPython(tree: FileTree): Promise<string> {
  const pyproject = parseSettings(fileIn(tree, 'pyproject.toml'));
  const statements = [
    ...asStrings(nodeAt(pyproject, 'project')['requires-python']),
    ...asStrings(nodeAt(pyproject, 'tool', 'poetry', 'dependencies').python),
    ...setupCfgOption(textOf(fileIn(tree, 'setup.cfg')), 'python_requires'),
    ...(await setupPyStrings(textOf(fileIn(tree, 'setup.py')), 'python_requires')),
  ];
  return statements[0] ?? '';
}
