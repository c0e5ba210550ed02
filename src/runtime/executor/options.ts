import { availableParallelism } from 'node:os';
import type { CaseFilter } from '../../inputs/cases/filter.js';
import { InputError } from '../../lib/errors.js';
import { DEFAULT_LIMITS, type Limits } from '../../platform/sandbox/limits.js';
import type { ToolchainChoice } from './toolchain-choice.js';

export interface StoreOptions {
  /** The store's folder. The default is `.patchassay`. */
  store?: string;
}

export interface Progress {
  stage: 'controls' | 'candidates' | 'scores' | 'audit' | 'replies' | 'agents' | 'advisories';
  done: number;
  total: number;
}

export interface ExecutionOptions extends StoreOptions {
  only?: CaseFilter;
  /** How many sandboxes run at once. The default is the number of cores. */
  jobs?: number;
  limits?: Partial<Limits>;
  /** `host` runs on the machine's own tools, whatever a case pins. */
  toolchain?: ToolchainChoice;
  onProgress?: (progress: Progress) => void;
  onWarning?: (message: string) => void;
}

export function resolveResources({ jobs, limits }: ExecutionOptions): { jobs: number; limits: Limits } {
  const stated = Object.entries(limits ?? {}).filter(([, value]) => value !== undefined);
  const resolved = {
    jobs: jobs ?? availableParallelism(),
    limits: { ...DEFAULT_LIMITS, ...Object.fromEntries(stated) },
  };
  for (const [name, value] of Object.entries({ jobs: resolved.jobs, ...resolved.limits })) {
    if (!Number.isSafeInteger(value) || value < 1) {
      throw new InputError(`${name} must be a whole number from 1 up, not ${value}`);
    }
  }
  return resolved;
}

/** Reports the start of a stage, and returns what to call after each of its items. */
export function startStage(stage: Progress['stage'], total: number, { onProgress }: ExecutionOptions): () => void {
  let done = 0;
  onProgress?.({ stage, done, total });
  return () => {
    done++;
    onProgress?.({ stage, done, total });
  };
}
