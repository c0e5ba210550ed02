import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { asList, asStrings, type DocumentNode, nodeAt, parseXml, writeXml } from '../../../lib/documents.js';
import { MachineError, messageOf } from '../../../lib/errors.js';
import { unlessGone } from '../../../lib/files.js';

/** For a step in the sandbox: the user's mirrors, without their logins. */
export function mirrorSettings(): string {
  return writeXml({ settings: { mirrors: { mirror: mirrorsOf(readUserSettings()) } } });
}

/** The user's settings, with every repository blocked that only some artifact's pom names. */
export function closedSettings(): string {
  const settings = readUserSettings();
  const profiles = asList(nodeAt(settings, 'profiles').profile);
  const repositories = profiles.flatMap((profile) => [
    ...asList(nodeAt(profile, 'repositories').repository),
    ...asList(nodeAt(profile, 'pluginRepositories').pluginRepository),
  ]);
  const known = ['central', ...repositories.flatMap((repository) => asStrings(nodeAt(repository).id))];
  const mirrorOf = ['*', ...known.map((id) => `!${id}`)].join(',');
  // An empty folder, since `blocked` needs Maven 3.8 and turns a missing artifact into a failed download.
  const closed = { id: 'patchassay-closed', url: 'file:///nonexistent', mirrorOf };
  return writeXml({ settings: { ...settings, mirrors: { mirror: [...mirrorsOf(settings), closed] } } });
}

function mirrorsOf(settings: DocumentNode): unknown[] {
  return asList(nodeAt(settings, 'mirrors').mirror);
}

function readUserSettings(): DocumentNode {
  const file = join(homedir(), '.m2/settings.xml');
  const text = unlessGone(() => readFileSync(file, 'utf8'));
  try {
    return text === undefined ? {} : nodeAt(parseXml(text), 'settings');
  } catch (error) {
    throw new MachineError('fetch-failed', `${file} cannot be read: ${messageOf(error)}`);
  }
}
