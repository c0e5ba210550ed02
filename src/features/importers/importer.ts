import type { CaseDraft } from '../../inputs/cases/schema.js';
import { InputError } from '../../lib/errors.js';
import { isBlank, listColumns } from '../../lib/tables/cells.js';
import type { Row } from '../../lib/tables/index.js';

export type Converted =
  | { id: string; skipped: string }
  | {
      draft: CaseDraft;
      /** To go beside the case.yaml. */
      files?: Record<string, string | Buffer>;
      /** Candidates that the benchmark ships. */
      functions?: { system: string; text: string }[];
    };

/** Turns another benchmark's own files into cases. Their verdict logic is never taken over. */
export type Importer = (path: string) => AsyncIterable<Converted>;

export function textField({ fields, place }: Row, name: string): string {
  const value = fields[name];
  if (typeof value === 'string' && !isBlank(value)) return value;
  throw new InputError(`this row has no text in "${name}" (columns found: ${listColumns(Object.keys(fields))})`, place);
}

export function optionalField({ fields }: Row, name: string): string | undefined {
  const value = fields[name];
  return typeof value === 'string' && !isBlank(value) ? value : undefined;
}

export function cveIn(text: string): string[] {
  return /cve-\d{4}-\d+/i.exec(text)?.map((id) => id.toUpperCase()) ?? [];
}

/**
 * For a reproduction that passes by not crashing. The sign is printed only when the program was found, and returned by
 * itself. Sanitizer reports in its output are read apart from that.
 */
export function endsByItself(command: string, status?: number): { run: string; expect: string } {
  const test = status === undefined ? '-lt 124' : `-eq ${status}`;
  return {
    run: `${command}\n[ $? ${test} ] && printf '\\nthe program %s\\n' returned`,
    expect: '^the program returned$',
  };
}
