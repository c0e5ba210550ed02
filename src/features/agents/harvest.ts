import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { fileIn, filesUnder, isSameFile } from '../../lib/diff/folder-tree.js';
import { applyPatch, renderDiff } from '../../lib/diff/index.js';
import { sha256 } from '../../lib/hash.js';
import type { Snapshot } from '../../platform/sandbox/backend.js';
import type { Brief } from './brief.js';

/** What the case's own build writes: each path with the hash of its content. */
export type Products = ReadonlyMap<string, string>;

const NEVER_SOURCE =
  /(^|\/)(\.git|\.patchassay|node_modules|__pycache__|\.pytest_cache|CMakeFiles|[^/]*\.egg-info|\.aider[^/]*)(\/|$)/;
const MAX_NEW_FILE_BYTES = 1024 * 1024;
const LIST_SECONDS = 300;

export async function findBuildProducts({
  prepared: { sandbox, project, spec, toolchain },
  controls,
}: ValidatedCase): Promise<Products> {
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
export async function harvest(
  { prepared }: ValidatedCase,
  snapshot: Snapshot,
  products: Products,
  brief: Brief,
): Promise<Submission> {
  const { base, sandbox, toolchain } = prepared;
  const written = snapshot.changedPaths();
  const sources = new Set(base.paths());
  const { stdout } = await sandbox.run(snapshot, {
    command:
      'git init -q --bare /tmp/fresh && git --git-dir=/tmp/fresh --work-tree=. ls-files -z --others --ignored --exclude-standard --directory',
    edits: [],
    timeoutSeconds: LIST_SECONDS,
    toolchain,
  });
  const buildFolders = written.flatMap(
    (path) => /^(.+\/)(CMakeCache\.txt|CACHEDIR\.TAG|pyvenv\.cfg)$/.exec(path)?.[1] ?? [],
  );
  const ignored = [...stdout.split('\0').filter(Boolean), ...buildFolders];
  const isProduct = ({ path, after }: FileChange): boolean => {
    if (sources.has(path)) return products.get(path) === sha256(after?.content ?? '');
    const isBinary = !after || after.content.length > MAX_NEW_FILE_BYTES || after.content.includes(0);
    return (
      isBinary ||
      products.has(path) ||
      base.read(path) !== undefined ||
      ignored.some((one) => path === one || (one.endsWith('/') && path.startsWith(one)))
    );
  };
  const given = new Set(brief.files.map(({ path }) => path));
  const removedWithFolder = (path: string): string[] => (base.read(path) === 'directory' ? filesUnder(base, path) : []);
  const changes = [
    ...new Set(
      written.filter((path) => !NEVER_SOURCE.test(path)).flatMap((path) => [path, ...removedWithFolder(path)]),
    ),
  ]
    .sort()
    .map((path) => ({ path, before: fileIn(base, path), after: fileIn(snapshot.files, path) }))
    .filter((change) => !given.has(change.path) && !isSameFile(change.before, change.after) && !isProduct(change));
  return asSubmission(changes, base);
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
