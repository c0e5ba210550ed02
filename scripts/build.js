import { spawnSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [compiler], { stdio: 'inherit' });
chmodSync('dist/cli/main.js', 0o755);

const { caseJsonSchema } = await import('../dist/cases/schema.js');
writeFileSync('case.schema.json', `${JSON.stringify(caseJsonSchema(), null, 2)}\n`);
process.exitCode = status ?? 1;
