import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

/** Nearly every command loads these, and they come in hundreds of small files. */
const BUNDLED = ['commander', 'diff', 'picomatch', 'yaml', 'zod'];
// As deep as src/lib, from which the package's root is found.
const FOLDER = 'dist/cli';

/** Finding and reading modules takes most of a short command's time, so the command line gets few and large ones. */
export function bundleCommandLine() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  buildSync({
    entryPoints: ['src/cli/main.ts'],
    outdir: FOLDER,
    chunkNames: 'part-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    lineLimit: 200,
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    // For the CommonJS among them.
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  });
  for (const name of BUNDLED) copyFileSync(`node_modules/${name}/LICENSE`, `${FOLDER}/${name}.LICENSE`);
  chmodSync(`${FOLDER}/main.js`, 0o755);
}
