import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unlessGone } from '../../../lib/files.js';
import type { EditedModule } from './declarations.js';
import { type Artifact, nameOf } from './pom.js';
import type { ArtifactRequest } from './resolve.js';

const SUREFIRE = 'org.apache.maven.plugins:maven-surefire-plugin';
const SUREFIRE_GROUP = 'org.apache.maven.surefire';
const PROVIDER = /^surefire-(junit|testng)/;
const MOST_UNUSED_TOOLS = 5;

// Maven adds it to every plugin that does not bring its own.
const PLUGIN_UTILITIES = { groupId: 'org.codehaus.plexus', artifactId: 'plexus-utils', version: '1.1' };

/** Each plugin has a class path of its own. `repository` is the case's, on the host. */
export function requestTools({ added }: EditedModule, repository: string): ArtifactRequest[] {
  const isUsed = ({ groupId, artifactId }: Artifact): boolean => listIn(repository, groupId).includes(artifactId);
  // A new parent manages dozens of plugins that no build runs.
  const tools = added.tools.length > MOST_UNUSED_TOOLS ? added.tools.filter(isUsed) : added.tools;
  const all = tools.flatMap((tool) => [tool, ...providersFor(tool, repository)]);
  return (all.length > 0 ? [...all, PLUGIN_UTILITIES] : []).map((tool) => ({ dependencies: [tool], managed: [] }));
}

/** Surefire runs tests through a provider of its own version, which no pom names. */
function providersFor(tool: Artifact, repository: string): Artifact[] {
  if (nameOf(tool) !== SUREFIRE) return [];
  const providers = listIn(repository, SUREFIRE_GROUP).filter((name) => PROVIDER.test(name));
  return providers.map((artifactId) => ({ groupId: SUREFIRE_GROUP, artifactId, version: tool.version }));
}

function listIn(repository: string, groupId: string): string[] {
  return unlessGone(() => readdirSync(join(repository, groupId.replaceAll('.', '/')))) ?? [];
}
