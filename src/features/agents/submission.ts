import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import type { FileChange, FileState, FileTree } from '../../lib/diff/changes.js';
import { fileIn, filesUnder, isSameFile } from '../../lib/diff/folder-tree.js';
import { applyPatch, renderDiff } from '../../lib/diff/index.js';
import { distinct } from '../../lib/groups.js';
import { sha256 } from '../../lib/hash.js';
import type { Snapshot } from '../../platform/sandbox/backend.js';
import type { Brief } from './brief.js';

/** What the case's own build writes: each path with the hash of its content. */
export type BuildProducts = ReadonlyMap<string, string>;

const NEVER_SOURCE =
  /(^|\/)(\.git|\.patchassay|node_modules|__pycache__|\.pytest_cache|CMakeFiles|[^/]*\.egg-info|\.aider[^/]*)(\/|$)/;
const BUILD_FOLDER_MARK = /^(.+\/)(CMakeCache\.txt|CACHEDIR\.TAG|pyvenv\.cfg)$/;
const LIST_IGNORED =
  'git init -q --bare /tmp/fresh && git --git-dir=/tmp/fresh --work-tree=. ls-files -z --others --ignored --exclude-standard --directory';
const MAX_NEW_FILE_BYTES = 1024 * 1024;
const LIST_SECONDS = 300;

export async function findBuildProducts({
  prepared: { sandbox, project, spec, toolchain },
  controls,
}: ValidatedCase): Promise<BuildProducts> {
  if (spec.build === undefined) return new Map();
  const { snapshot } = await sandbox.runAndKeep(project.snapshot, {
    command: spec.build,
    edits: [],
    timeoutSeconds: controls.build.timeoutSeconds,
    toolchain,
  });
  try {
    return new Map(
      snapshot
        .changedPaths()
        .filter((path) => !NEVER_SOURCE.test(path))
        .map((path) => [path, sha256(fileIn(snapshot.files, path)?.content ?? '')]),
    );
  } finally {
    await snapshot.discard();
  }
}

/** What the agent changed, by the files themselves, so that it does not matter what it did with git. */
export async function collectSubmission(
  { prepared }: ValidatedCase,
  snapshot: Snapshot,
  products: BuildProducts,
  brief: Brief,
): Promise<Submission> {
  const { base } = prepared;
  const sources = new Set(base.paths());
  const isIgnored = await findIgnored(prepared, snapshot);
  const isProduct = ({ path, after }: FileChange): boolean => {
    if (sources.has(path)) return products.get(path) === sha256(after?.content ?? '');
    const wasInstalled = base.read(path) !== undefined;
    return !isSmallText(after) || products.has(path) || wasInstalled || isIgnored(path);
  };
  const given = new Set(brief.files.map(({ path }) => path));
  const changes = listTouchedPaths(snapshot, base)
    .filter((path) => !given.has(path))
    .map((path) => ({ path, before: fileIn(base, path), after: fileIn(snapshot.files, path) }))
    .filter((change) => !isSameFile(change.before, change.after) && !isProduct(change));
  return asSubmission(changes, base);
}

/** With the files of each folder that was removed. */
function listTouchedPaths(snapshot: Snapshot, base: FileTree): string[] {
  const paths = snapshot.changedPaths().filter((path) => !NEVER_SOURCE.test(path));
  const removedFolders = paths.filter((path) => base.read(path) === 'directory');
  return distinct([...paths, ...removedFolders.flatMap((folder) => filesUnder(base, folder))]).sort();
}

/** What the project's ignore files name, and all in a folder that a build tool has marked as its own. */
async function findIgnored(
  { sandbox, toolchain }: PreparedCase,
  snapshot: Snapshot,
): Promise<(path: string) => boolean> {
  const task = { command: LIST_IGNORED, edits: [], timeoutSeconds: LIST_SECONDS, toolchain };
  const { stdout } = await sandbox.run(snapshot, task);
  const buildFolders = snapshot.changedPaths().flatMap((path) => BUILD_FOLDER_MARK.exec(path)?.[1] ?? []);
  const ignored = [...stdout.split('\0').filter(Boolean), ...buildFolders];
  return (path) => ignored.some((one) => (one.endsWith('/') ? path.startsWith(one) : path === one));
}

function isSmallText(file: FileState | null): boolean {
  return file !== null && file.content.length <= MAX_NEW_FILE_BYTES && !file.content.includes(0);
}

/** A diff, unless it would not give the same files again. */
function asSubmission(changes: readonly FileChange[], base: FileTree): Submission {
  const text = renderDiff(changes);
  if (changes.length === 0 || applyPatch(text, base, { strict: false }).ok) return { kind: 'patch', text };
  const texts = changes.flatMap(({ path, after }) =>
    after && after.mode !== 'symlink' && !after.content.includes(0) ? [[path, after.content.toString()]] : [],
  );
  return { kind: 'files', files: Object.fromEntries(texts) };
}
