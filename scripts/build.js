import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { bundleCommandLine } from './bundle.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// A file whose source has moved would otherwise stay importable, and tests would pass on it.
rmSync('dist', { recursive: true, force: true });

const resolvePackage = createRequire(import.meta.url).resolve;
const status = process.argv.includes('--untyped') ? stripTypes() : compile();
bundleCommandLine();

buildSync({
  entryPoints: {
    viewer: 'src/features/report/page/viewer/main.ts',
    style: 'src/features/report/page/viewer/style.css',
  },
  outdir: 'dist/features/report/page',
  bundle: true,
  minify: true,
});

// The grammars' packages would bring native code that we never load, so users get only their WebAssembly.
const { LANGUAGES } = await import('../dist/languages/language.js');
mkdirSync('dist/languages/syntax/grammars', { recursive: true });
for (const language of LANGUAGES) {
  const folder = dirname(resolvePackage(`tree-sitter-${language}/package.json`));
  copyFileSync(`${folder}/tree-sitter-${language}.wasm`, `dist/languages/syntax/grammars/${language}.wasm`);
  if (existsSync(`${folder}/LICENSE`))
    copyFileSync(`${folder}/LICENSE`, `dist/languages/syntax/grammars/${language}.LICENSE`);
}

const { caseJsonSchema } = await import('../dist/inputs/cases/schema.js');
writeFileSync('case.schema.json', `${JSON.stringify(caseJsonSchema(), null, 2)}\n`);
process.exitCode = status ?? 1;

function compile() {
  return spawnSync(process.execPath, [resolvePackage('typescript/bin/tsc')], { stdio: 'inherit' }).status;
}

/** Checking the types and writing their declarations takes most of a build, and running the program needs neither. */
function stripTypes() {
  const isCompiled = (path) => /(?<!\.d)\.ts$/.test(path) && !path.includes('/viewer/');
  const sources = readdirSync('src', { recursive: true }).filter(isCompiled);
  buildSync({ entryPoints: sources.map((path) => `src/${path}`), outdir: 'dist', format: 'esm', target: 'node20' });
  return 0;
}
