import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [compiler], { stdio: 'inherit' });
chmodSync('dist/cli/main.js', 0o755);

const { caseJsonSchema } = await import('../dist/cases/schema.js');
const schema = `${JSON.stringify(caseJsonSchema(), null, 2)}\n`;
if (readFileSync('case.schema.json', 'utf8') !== schema) writeFileSync('case.schema.json', schema);
process.exitCode = status ?? 1;
