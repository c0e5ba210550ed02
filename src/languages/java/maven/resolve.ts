import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeXml } from '../../../lib/documents.js';
import { MachineError } from '../../../lib/errors.js';
import { walk } from '../../../lib/files.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines, mustRunOnHost, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions, requireClient } from '../../../platform/toolchains/clients.js';
import { UnavailablePackage } from '../../package-manager.js';
import { MVN, PLUGIN } from './client.js';
import { FAILED_DOWNLOAD, findFailure, MISSING_ARTIFACT } from './failures.js';
import type { Artifact } from './pom.js';
import { closedSettings } from './settings.js';

/** A pom of ours: it has no parent, no plugin and no repository, so Maven runs and asks nothing that a patch chose. */
export interface ArtifactRequest {
  dependencies: readonly Artifact[];
  managed: readonly Artifact[];
}

export interface FetchedArtifacts {
  /** A local repository with every pom and jar that Maven read. */
  repository: string;
  /** The jars that Maven chose, in the same layout. */
  chosen: string;
}

const SELF = { groupId: 'patchassay', artifactId: 'dependent', version: '0' };
const INVALID =
  /^.*('dependenc\w+\.dependenc\S+' |Could not resolve version conflict|Failed to read artifact descriptor|Failed to collect dependencies|Non-\w+ import POM).*/m;

export async function fetchArtifacts(
  clients: Clients,
  requests: readonly ArtifactRequest[],
): Promise<FetchedArtifacts> {
  const home = await cachedFolder('packages', contentKey(['maven', requests]), async (folder) => {
    cpSync(await fetchPlugin(clients), join(folder, 'repository'), { recursive: true });
    mkdirSync(join(folder, 'chosen'));
    for (const request of requests) await resolve(clients, request, folder);
    // With these, an offline Maven would refuse what came from a mirror of another name.
    for (const { path } of [...walk(join(folder, 'repository'))]) {
      if (/(_remote\.repositories|\.lastUpdated|\.sha1)$/.test(path)) rmSync(join(folder, 'repository', path));
    }
    await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', folder]);
  });
  return { repository: join(home, 'repository'), chosen: join(home, 'chosen') };
}

/** Apart from a patch's artifacts, so that a failure here is never the patch's. */
async function fetchPlugin(clients: Clients): Promise<string> {
  const home = await cachedFolder('packages', contentKey(['maven', PLUGIN]), (folder) =>
    resolve(clients, { dependencies: [], managed: [] }, folder).catch((error) => {
      throw error instanceof UnavailablePackage ? new MachineError('fetch-failed', error.message) : error;
    }),
  );
  return join(home, 'repository');
}

function resolve(clients: Clients, { dependencies, managed }: ArtifactRequest, target: string): Promise<void> {
  requireClient(clients, MVN, 'Maven artifacts');
  const project = {
    modelVersion: '4.0.0',
    ...SELF,
    dependencyManagement: { dependencies: { dependency: managed } },
    dependencies: { dependency: dependencies },
  };
  return withTemporaryFolder(async (folder) => {
    writeFileSync(join(folder, 'pom.xml'), writeXml({ project }));
    writeFileSync(join(folder, 'settings.xml'), closedSettings(), { mode: 0o600 });
    const places = [`-Dmaven.repo.local=${join(target, 'repository')}`, `-DoutputDirectory=${join(target, 'chosen')}`];
    const goal = [`${PLUGIN}:copy-dependencies`, '-Dmdep.useRepositoryLayout=true'];
    const args = ['-B', '-q', '-s', 'settings.xml', ...places, ...goal];
    const { ok, stdout, stderr } = await runOnHost('mvn', args, clientOptions(clients, { cwd: folder }));
    if (!ok) throw explain(stdout + stderr);
  });
}

function explain(output: string): Error {
  const outage = findFailure(output, FAILED_DOWNLOAD);
  const problem = findFailure(output, MISSING_ARTIFACT) ?? findFailure(output, INVALID);
  if (outage === undefined && problem !== undefined) return new UnavailablePackage(`Maven: ${problem}`);
  return new MachineError(
    'fetch-failed',
    `Maven failed: ${outage ?? findFailure(output, /.+/) ?? lastLines(output, 3)}`,
  );
}
