import { asStrings, type DocumentNode, nodeAt } from '../../../lib/documents.js';
import { poetryRequirements } from './poetry.js';

const TEST_LIST = /\b(tests?|testing|dev|tests_require)$/;

/** Poetry's own table counts only where the standard list is absent. */
export function pyprojectRequirements(pyproject: DocumentNode): string[] {
  const { dependencies } = nodeAt(pyproject, 'project');
  if (dependencies !== undefined) return asStrings(dependencies);
  return poetryRequirements(nodeAt(pyproject, 'tool', 'poetry', 'dependencies'));
}

/** What it names for tests and for development. */
export function pyprojectTestRequirements(pyproject: DocumentNode): string[] {
  const poetry = nodeAt(pyproject, 'tool', 'poetry');
  const poetryGroups = Object.entries(nodeAt(poetry, 'group')).filter(([name]) => TEST_LIST.test(name));
  const hatchEnvironments = Object.values(nodeAt(pyproject, 'tool', 'hatch', 'envs'));
  return [
    ...findTestLists(pyproject),
    ...poetryRequirements(nodeAt(poetry, 'dev-dependencies')),
    ...poetryGroups.flatMap(([, group]) => poetryRequirements(nodeAt(group, 'dependencies'))),
    ...hatchEnvironments.flatMap((environment) => asStrings(nodeAt(environment).dependencies)),
  ];
}

/** In any table, since extras, dependency groups, Flit and PDM each have their own. */
function findTestLists(table: DocumentNode): string[] {
  return Object.entries(table).flatMap(([key, value]) =>
    Array.isArray(value) && TEST_LIST.test(key) ? asStrings(value) : findTestLists(nodeAt(value)),
  );
}
