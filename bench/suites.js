import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';

/** A copy of the bundled suite, in which no case has this field. */
export function suiteWithout(field, folder) {
  cpSync(new URL('../suites/bundled', import.meta.url), folder, { recursive: true });
  for (const name of readdirSync(folder)) {
    const file = join(folder, name, 'case.yaml');
    const document = parseDocument(readFileSync(file, 'utf8'));
    document.delete(field);
    writeFileSync(file, String(document));
  }
  return folder;
}
