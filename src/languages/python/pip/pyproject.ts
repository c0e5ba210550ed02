import { asList, asStrings, type DocumentNode, nodeAt } from '../../../lib/documents.js';
import type { Use } from '../../additions.js';
import { poetryDeclarations } from './poetry.js';
import { type Declaration, declare, useOfExtra } from './requirement.js';
import type { Include } from './requirements-file.js';

export function pyprojectDeclarations(pyproject: DocumentNode, include: Include): Declaration[] {
  const project = nodeAt(pyproject, 'project');
  const tool = nodeAt(pyproject, 'tool');
  const flit = nodeAt(tool, 'flit', 'metadata');
  const { 'dev-dependencies': uvTools, ...uv } = nodeAt(tool, 'uv');
  const hatchEnvironments = Object.values(nodeAt(tool, 'hatch', 'envs'));
  const hatchTools = hatchEnvironments.flatMap((environment) => asStrings(nodeAt(environment).dependencies));
  return [
    ...declare([...asStrings(project.dependencies), ...asStrings(flit.requires)], 'required'),
    ...inGroups(project['optional-dependencies'], useOfExtra),
    ...inGroups(flit['requires-extra'], useOfExtra),
    ...inGroups(pyproject['dependency-groups'], () => 'development'),
    ...inGroups(nodeAt(tool, 'pdm')['dev-dependencies'], () => 'development'),
    ...declare([...asStrings(uvTools), ...hatchTools], 'development', 'dev'),
    ...declare([uv['constraint-dependencies'], uv['override-dependencies']].flatMap(asStrings), 'pin'),
    ...inDynamicFiles(nodeAt(tool, 'setuptools', 'dynamic'), include),
    ...inPoetry(nodeAt(tool, 'poetry'), project.dependencies !== undefined),
  ];
}

export function pipfileDeclarations(pipfile: DocumentNode): Declaration[] {
  return [
    ...poetryDeclarations(nodeAt(pipfile, 'packages'), 'required'),
    ...poetryDeclarations(nodeAt(pipfile, 'dev-packages'), 'development', 'dev'),
  ];
}

/** Poetry, uv and PDM write the same list. */
export function lockDeclarations(lock: DocumentNode): Declaration[] {
  const packages = asList(lock.package).map((entry) => nodeAt(entry));
  const pins = packages.map(({ name, version }) => [name, version].flatMap(asStrings).join('=='));
  return declare(pins, 'pin');
}

function inGroups(table: unknown, useOf: (group: string) => Use): Declaration[] {
  return Object.entries(nodeAt(table)).flatMap(([group, list]) => declare(asStrings(list), useOf(group), group));
}

function inDynamicFiles(dynamic: DocumentNode, include: Include): Declaration[] {
  const filesOf = (entry: unknown): string[] => asStrings(nodeAt(entry).file);
  const extras = Object.entries(nodeAt(dynamic, 'optional-dependencies'));
  return [
    ...filesOf(dynamic.dependencies).flatMap((path) => include(path, 'required')),
    ...extras.flatMap(([group, entry]) => filesOf(entry).flatMap((path) => include(path, useOfExtra(group), group))),
  ];
}

/** Poetry's own table counts only where the standard list is absent. */
function inPoetry(poetry: DocumentNode, hasStandardList: boolean): Declaration[] {
  const groups = Object.entries(nodeAt(poetry, 'group'));
  const useOf = (group: string): Use => (group === 'main' ? 'required' : 'development');
  return [
    ...(hasStandardList ? [] : poetryDeclarations(nodeAt(poetry, 'dependencies'), 'required')),
    ...poetryDeclarations(nodeAt(poetry, 'dev-dependencies'), 'development', 'dev'),
    ...groups.flatMap(([name, group]) => poetryDeclarations(nodeAt(group, 'dependencies'), useOf(name), name)),
  ];
}
