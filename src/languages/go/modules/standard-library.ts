import { cp } from 'node:fs/promises';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import type { Toolchain } from '../../../platform/toolchains/toolchain.js';
import { runGo } from './client.js';

/** Each with all that it imports. Every test program needs the first set, and the second is as large again. */
const FOR_TESTS = ['testing', 'testing/internal/testdeps'];
const FOR_HTTP = ['net/http'];

/**
 * Starts a project's build cache with parts of the standard library, which are compiled once for each toolchain.
 * No project has written to them, and go finds an entry by the hash of its inputs, so one that does not fit is unused.
 */
export async function seedBuildCache(target: string, imports: readonly string[], toolchain: Toolchain): Promise<void> {
  const forTests = await compileOnce(FOR_TESTS, toolchain);
  const usesHttp = FOR_HTTP.some((name) => imports.includes(name));
  await cp(usesHttp ? await compileOnce(FOR_HTTP, toolchain, forTests) : forTests, target, { recursive: true });
}

/** A build that fails only leaves the cache emptier. */
function compileOnce(packages: readonly string[], toolchain: Toolchain, startFrom?: string): Promise<string> {
  return cachedFolder('objects', contentKey(['go', toolchain.versions, packages]), async (draft) => {
    if (startFrom) await cp(startFrom, draft, { recursive: true });
    const settings = { GOCACHE: draft, GOFLAGS: '', GOENV: 'off' };
    await withTemporaryFolder((empty) => runGo(toolchain, ['build', ...packages], empty, empty, settings));
  });
}
