import type { Case } from '../../inputs/cases/schema.js';
import { type CaseMatcher, caseMatcher } from '../../inputs/predictions/readers/case-matcher.js';
import { InputError, type Place } from '../../lib/errors.js';
import { remember } from '../../lib/memo.js';
import { oneLine } from '../../lib/text.js';
import { buildTask, type GenerationTask } from '../generate/index.js';
import { functionCaseOfProject } from '../signals/index.js';

/** The cases that a server answers for, and what a model is shown of each. */
export class ServedCases {
  readonly #byId: Map<string, Case>;
  readonly #match: CaseMatcher;
  readonly #tasks = new Map<Case, Promise<GenerationTask>>();

  /** Ids are matched against the whole suite, so that the id of a case that is left out never finds its neighbour. */
  constructor(
    readonly all: readonly Case[],
    everyCase: readonly Case[],
  ) {
    this.#byId = new Map(all.map((spec) => [spec.id, spec]));
    this.#match = caseMatcher(everyCase);
  }

  /** By any name that `run` accepts. Throws InputError when it fits several cases. */
  find(id: string, place: Place): Case | undefined {
    const ownId = this.#match(id, place);
    return ownId === undefined ? undefined : this.#byId.get(ownId);
  }

  require(id: string, place: Place): Case {
    const spec = this.find(id, place);
    if (!spec) throw new InputError(describeUnknownCase(id), place);
    return spec;
  }

  /** Throws when the case's source or fix cannot be had, and tries again at the next call. */
  async task(spec: Case): Promise<GenerationTask> {
    try {
      return await remember(this.#tasks, spec, async () => buildTask(await functionCaseOfProject(spec), 'function'));
    } catch (error) {
      this.#tasks.delete(spec);
      throw error;
    }
  }
}

export function describeUnknownCase(id: string): string {
  return `no case ${JSON.stringify(oneLine(id, 200))} is served; GET /v1/cases lists them`;
}
