import { type CaseFilter, selectCases } from '../../inputs/cases/filter.js';
import { nameProject } from '../../inputs/cases/project-name.js';
import { type Case, checksOf } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import type { CaseOutline } from '../../store/case-records.js';

/** Lists a suite's cases. Nothing is fetched or run. */
export async function listCases(suite: string, only?: CaseFilter): Promise<CaseOutline[]> {
  return selectCases(await loadSuite(suite), only).map(outlineOf);
}

export function outlineOf(spec: Case): CaseOutline {
  const { id, aliases, language, cwe, description, disclosed } = spec;
  const checks = [...checksOf(spec).map(([name]) => name), ...(spec.probe ? (['probe'] as const) : [])];
  return { id, aliases, project: nameProject(spec), language, cwe, description, disclosed, checks };
}
