import { statSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { InputError, messageOf } from '../../lib/errors.js';
import { walk } from '../../lib/files.js';
import { isObject } from '../../lib/json.js';
import { readText, unreadable } from '../../lib/tables/index.js';
import { unzip } from '../../platform/fetch/zip.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { type Advisory, parseAdvisory } from './osv.js';

export interface Malformed {
  /** Its file, since it may have no id. */
  id: string;
  problem: string;
}

export type Entry = Advisory | Malformed;

const RECORD_FILE = /\.(json|ya?ml)$/i;

/** Each path is a file, a folder or a zip archive. One bad record costs no other. */
export async function readAdvisories(paths: readonly string[]): Promise<Entry[]> {
  const lists: Entry[][] = [];
  for (const path of paths) {
    const entries = await readPath(path);
    if (entries.length === 0) throw new InputError('holds no OSV record, as a JSON or a YAML file', { file: path });
    lists.push(entries);
  }
  return lists.flat();
}

function readPath(path: string): Promise<Entry[]> {
  if (isFolder(path)) return readFolder(path, path);
  if (extname(path).toLowerCase() !== '.zip') return readFile(path, path);
  return withTemporaryFolder(async (folder) => {
    await unzip(path, folder).catch((cause) => {
      throw new InputError(messageOf(cause), { file: path }, { cause });
    });
    return readFolder(folder, path);
  });
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw unreadable(path, error);
  }
}

async function readFolder(folder: string, shownAs: string): Promise<Entry[]> {
  const isVisible = (path: string): boolean => !/(^|\/)\./.test(path);
  const lists: Entry[][] = [];
  for (const { path, kind } of walk(folder, isVisible)) {
    if (kind.isDirectory() || !isVisible(path) || !RECORD_FILE.test(path)) continue;
    lists.push(await readFile(join(folder, path), join(shownAs, path)));
  }
  return lists.flat();
}

async function readFile(file: string, shownAs: string): Promise<Entry[]> {
  const name = relative('.', shownAs);
  try {
    const records = listRecords(parseText(await readText(file), file));
    return records.map((record, index) => {
      const advisory = parseAdvisory(record);
      if (typeof advisory !== 'string') return advisory;
      return { id: records.length > 1 ? `${name}, record ${index + 1}` : name, problem: advisory };
    });
  } catch (error) {
    return [{ id: name, problem: messageOf(error) }];
  }
}

/** In YAML, the version 2.10 must stay text. */
function parseText(text: string, file: string): unknown {
  if (!/\.ya?ml$/i.test(file)) return JSON.parse(text);
  return parseYaml(text, { schema: 'failsafe', customTags: ['null'], logLevel: 'error' });
}

/** One record, a list of them, or an answer of OSV's query service. */
function listRecords(value: unknown): unknown[] {
  return [isObject(value) && Array.isArray(value.vulns) ? value.vulns : value].flat();
}
