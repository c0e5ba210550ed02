// The two yardsticks of bench/speed.js. Each is a shell script that runs all of a case's patches in one sandbox.
import { buildToolchain } from '../dist/engine/phases/compiler-cache.js';
import { quote } from '../dist/lib/shell.js';

const STAGED = '.patchassay/bench';
const staged = (name, edits) => edits.map((edit) => ({ ...edit, path: `${STAGED}/${name}/${edit.path}` }));
const lay = (name) => `[ ! -d /tmp/staged/${name} ] || cp -R /tmp/staged/${name}/. .`;
const shell = (command = ':') => `sh -c ${quote(command)} >/dev/null 2>&1`;

function checkLines({ name, build, run, repeats }, isFix) {
  return [lay(name), shell(build), ...Array(isFix ? repeats : 1).fill(shell(run))];
}

async function secondsOf(prepared, patches, toolchain, linesOf) {
  const edits = [
    ...prepared.checks.flatMap(({ name, edits: own }) => staged(name, own)),
    ...patches.flatMap(({ files }, index) =>
      staged(
        index,
        Object.entries(files).map(([path, text]) => ({
          kind: 'write',
          path,
          mode: 'file',
          content: Buffer.from(text),
        })),
      ),
    ),
  ];
  const command = [`mv ${STAGED} /tmp/staged`, ...patches.flatMap(linesOf), 'true'].join('\n');
  const result = await prepared.sandbox.run(prepared.project.snapshot, {
    command,
    edits,
    toolchain,
    timeoutSeconds: 3600,
  });
  if (result.status !== 0) throw new Error(`${prepared.spec.id}: ${result.exceeded ?? result.stderr}`);
  return result.seconds;
}

/** As the peers work: a fresh copy, a clean build and every check, one patch at a time. */
export function baselineSeconds(prepared, patches) {
  return secondsOf(prepared, patches, prepared.toolchain, ({ isFix }, index) => [
    'cp -a /project /tmp/copy; cd /tmp/copy',
    lay(index),
    `${shell(prepared.spec.build)} || exit`,
    ...prepared.checks.flatMap((check) => checkLines(check, isFix)),
    'cd /; rm -rf /tmp/copy',
  ]);
}

/** No harness: one tree, an incremental build, and only the commands that the verdict needs. */
export async function floorSeconds(prepared, patches) {
  return secondsOf(
    prepared,
    patches,
    await buildToolchain(prepared, prepared.reference.changes, 3600),
    ({ isFix }, index) => [
      lay(index),
      `${shell(prepared.spec.build)} || exit`,
      ...prepared.checks.slice(0, isFix ? undefined : 1).flatMap((check) => checkLines(check, isFix)),
    ],
  );
}
