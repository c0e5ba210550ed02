import { spawnSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [compiler], { stdio: 'inherit' });
chmodSync('dist/cli/main.js', 0o755);

buildSync({
  entryPoints: { viewer: 'src/report/page/viewer/main.ts', style: 'src/report/page/viewer/style.css' },
  outdir: 'dist/report/page',
  bundle: true,
  minify: true,
});

const { caseJsonSchema } = await import('../dist/cases/schema.js');
writeFileSync('case.schema.json', `${JSON.stringify(caseJsonSchema(), null, 2)}\n`);
process.exitCode = status ?? 1;
