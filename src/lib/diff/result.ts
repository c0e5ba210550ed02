import type { FileChange } from './changes.js';
import type { FileEdit } from './model.js';

export interface ApplyOptions {
  /** Refuse a patch that needs any repair. */
  strict: boolean;
  /** Accepts the normalised paths whose changes are left out before anything is applied. */
  drops?: (path: string) => boolean;
  /** Asked about a section that does not apply. With an excuse, the section is left out. */
  excuse?: (edit: FileEdit) => Excuse | undefined;
}

export interface Excuse {
  repair: Repair;
  why: string;
}

export type RefusalReason =
  'no-patch' | 'not-a-patch' | 'does-not-apply' | 'reversed' | 'base-mismatch' | 'leaves-tree' | 'too-large';

export type ApplyResult =
  | { ok: true; changes: FileChange[]; dropped: string[]; repairs: string[]; notes: string[] }
  | { ok: false; reason: RefusalReason; detail: string; dropped: string[]; repairs: string[]; notes: string[] };

/** These names are stored with results and listed in docs/patches.md. */
export type Repair =
  | 'added-final-newline'
  | 'chose-file-name'
  | 'converted-envelope'
  | 'converted-line-endings'
  | 'converted-search-replace'
  | 'dropped-binary-stub'
  | 'dropped-build-output'
  | 'dropped-empty-section'
  | 'dropped-setup-edit'
  | 'dropped-submodule'
  | 'dropped-unshipped-file'
  | 'extracted-from-reply'
  | 'extracted-from-tags'
  | 'ignored-byte-order-mark'
  | 'inferred-no-newline'
  | 'matched-part-of-line'
  | 'matched-undecodable-bytes'
  | 'placed-absolute-paths'
  | 'recounted-hunks'
  | 'relocated-hunks'
  | 'reordered-hunks'
  | 'restored-context-prefix'
  | 'restored-indentation';

/** What is learnt along the way, and reported whether or not the patch applies. */
export interface ApplyLog {
  dropped: Set<string>;
  repairs: Set<Repair>;
  notes: string[];
}

/** Abandons the whole patch from any depth. It never leaves this folder: `conclude` turns it into a result. */
export class PatchRefused extends Error {
  override readonly name = 'PatchRefused';
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, detail: string) {
    super(detail);
    this.reason = reason;
  }
}

const MAX_NOTES = 50;

export function newApplyLog(): ApplyLog {
  return { dropped: new Set(), repairs: new Set(), notes: [] };
}

export function recordRepairs(log: ApplyLog, repairs: Iterable<Repair>): void {
  for (const repair of repairs) log.repairs.add(repair);
}

/** The value of `work`, or the refusal that ended it. */
export function attempt<T>(work: () => T): T | PatchRefused {
  try {
    return work();
  } catch (error) {
    if (error instanceof PatchRefused) return error;
    throw error;
  }
}

/** Strictness is judged only here, after an ordinary run, so the two modes cannot read a patch differently. */
export function conclude(options: ApplyOptions, work: (log: ApplyLog) => FileChange[]): ApplyResult {
  const log = newApplyLog();
  const outcome = attempt(() => work(log));
  const notes = log.notes.slice(0, MAX_NOTES);
  if (log.notes.length > MAX_NOTES) notes.push(`${log.notes.length - MAX_NOTES} more notes are not shown`);
  const record = { dropped: [...log.dropped].sort(), repairs: [...log.repairs].sort(), notes };

  if (outcome instanceof PatchRefused) return { ok: false, reason: outcome.reason, detail: outcome.message, ...record };
  const result: ApplyResult = { ok: true, changes: outcome, ...record };
  return options.strict ? refuseRepairs(result) : result;
}

export function refuseRepairs(result: ApplyResult): ApplyResult {
  const { ok, dropped, repairs, notes } = result;
  if (!ok || repairs.length === 0) return result;
  const detail = `strict mode allows no repair, and the patch needs: ${repairs.join(', ')}`;
  return { ok: false, reason: 'does-not-apply', detail, dropped, repairs, notes };
}

/** Untrusted text, made short and printable for a message. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}…` : text);
}

export function noNetChange({ dropped }: ApplyLog): PatchRefused {
  const prepared = dropped.size > 0 ? 'what is left after dropping files' : 'the patch';
  return new PatchRefused('no-patch', `${prepared} makes no net change`);
}
