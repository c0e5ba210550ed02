import type { Language } from '../../languages/language.js';
import type { Place } from '../../lib/errors.js';

/** A row of a corpus: one vulnerable function, and the same after its fix. */
export interface FunctionPair {
  id: string;
  language: Language;
  cwe: string[];
  before: string;
  after: string;
  cve?: string;
  project?: string;
  commit?: string;
  /** As the data set writes it. */
  date?: string;
  file?: string;
  /** The fix as VulRepair writes it, where the row has that. */
  tokenDiff?: string;
  /** The name of the transform that made it. */
  transform?: string;
  /** Of a row in our own format: all its fields but the two functions. */
  columns?: Record<string, unknown>;
  /** What its reader found wrong with it. */
  damage?: string;
  place: Place;
}

/** What a format's reader finds. The rest comes from the row's other columns. */
export type Found = Pick<FunctionPair, 'before' | 'after' | 'damage' | 'tokenDiff'> & {
  id?: string;
  fields: Record<string, unknown>;
  place: Place;
};

export interface CorpusOptions {
  /** Our names for the table's own, such as `{ before: 'old_code' }`. */
  columns?: Readonly<Record<string, string>>;
  /** For rows that do not say theirs. */
  assumeLanguage?: string;
  onWarning?: (message: string) => void;
}

/** For each of our fields, the names that data sets give it. The first that a row has decides. */
export const COLUMNS = {
  id: ['id', 'case', 'instance_id', 'idx', 'unnamed:_0'],
  before: ['before', 'func_before', 'func_src_before', 'vulnerable_code', 'code_before'],
  after: ['after', 'func_after', 'func_src_after', 'fixed_code', 'code_after'],
  language: ['language', 'programming_language', 'programing_language', 'extension', 'lang'],
  cwe: ['cwe', 'cwe_id', 'vul_type', 'cwe_info'],
  cve: ['cve', 'cve_id'],
  project: ['project', 'repo', 'repo_url'],
  commit: ['commit', 'commit_id', 'hash', 'commit_url', 'commit_link', 'project_and_commit_id'],
  date: ['date', 'publish_date', 'published_date', 'committer_date', 'time'],
  file: ['file', 'file_name', 'file_path', 'filename'],
} satisfies Record<string, string[]>;

export type Column = keyof typeof COLUMNS;
