// Installs a project's packages in the sandbox, with the manager and the lock that the project uses.
import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { quote } from '../../lib/shell.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import { DEPENDENCIES } from '../package-manager.js';
import { textIn } from '../test-runner.js';
import { manifestIn } from './workspace.js';

export interface OwnManager {
  /** Its release in the registry. Undefined for npm, which comes with Node. */
  release?: string;
  /** Starts a script. */
  run: string;
  install: string;
  /** What it needs in every step. */
  variables: string[];
  hasLock: boolean;
}

const TOOLS = `${PROJECT}/${DEPENDENCIES}/manager`;
export const MANAGER_PROGRAMS = `${TOOLS}/node_modules/.bin`;

/** The last major version of pnpm that writes each format of its lock, and runs on Node 20. */
const PNPM_FOR_LOCK: Readonly<Record<string, string>> = { 5: '7', 6: '8', 9: '10' };

export function findOwnManager(tree: FileTree, root: string): OwnManager {
  const textOf = (name: string): string => textIn(tree, posix.join(root, name));
  const stated = String(manifestIn(tree, root)?.packageManager);
  const [, name, version] = /^(npm|pnpm|yarn)@(\d+\.\d+\.\d+[\w.-]*)/.exec(stated) ?? [];
  const hasNpmLock = ['package-lock.json', 'npm-shrinkwrap.json'].some(textOf);
  const usesPnpm = ['pnpm-lock.yaml', 'pnpm-workspace.yaml'].some(textOf);
  if (name === 'pnpm' || (name === undefined && usesPnpm)) return pnpm(version, textOf('pnpm-lock.yaml'));
  if (name === 'yarn' || (name === undefined && !hasNpmLock && textOf('yarn.lock')))
    return yarn(version, textOf('yarn.lock'));
  // A lock that lags behind its package.json is still the best guide.
  const install = hasNpmLock ? 'npm ci || npm install --no-save' : 'npm install --no-package-lock';
  const orLoosely = 'npm install --no-save --legacy-peer-deps';
  return { run: 'npm run', install: `${install} || ${orLoosely}`, variables: [], hasLock: hasNpmLock };
}

/** No package's script runs, since this step has a network. `members` are those of a workspace that are needed. */
export function installCommand(manager: OwnManager, members?: readonly string[]): string {
  const { release, install, variables, hasLock } = manager;
  const settings = [
    'fetch_retry_mintimeout=1000',
    'fetch_retry_maxtimeout=4000',
    'ignore_scripts=true',
    'audit=false',
    'fund=false',
    'engine_strict=false',
    'loglevel=error',
  ];
  const all = [...settings.map((one) => `npm_config_${one}`), `PATH=${MANAGER_PROGRAMS}:$PATH`, ...variables];
  const fetchManager = release === undefined ? [] : [`(cd /tmp && npm install --prefix ${TOOLS} ${release}) || exit`];
  const narrows = members !== undefined && release === undefined && !hasLock;
  return [`export ${all.join(' ')}`, ...fetchManager, ...(narrows ? keepOnly(members) : []), install].join('\n');
}

/** With no lock, npm would resolve every member, whichever of them it is asked to install. */
function keepOnly(members: readonly string[]): string[] {
  return [
    "cp -p package.json /tmp/package.json && trap 'cp -p /tmp/package.json package.json' EXIT",
    `npm pkg set --json ${quote(`workspaces=${JSON.stringify(members)}`)}`,
  ];
}

function pnpm(version: string | undefined, lock: string): OwnManager {
  const [, format = '9'] = /^lockfileVersion: ['"]?(\d+)/.exec(lock) ?? [];
  // The store lies on another file system, and is gone after this step.
  const install =
    'pnpm install --ignore-scripts --reporter=append-only --package-import-method=copy --store-dir=/tmp/store';
  return {
    release: `pnpm@${version ?? PNPM_FOR_LOCK[format] ?? '10'}`,
    run: 'pnpm run',
    install: `${install} --no-frozen-lockfile`,
    variables: ['pnpm_config_verify_deps_before_run=false', 'npm_config_verify_deps_before_run=false'],
    hasLock: lock !== '',
  };
}

function yarn(version: string | undefined, lock: string): OwnManager {
  const common = { run: 'yarn run', hasLock: lock !== '' };
  const isBerry = version === undefined ? lock.includes('__metadata:') : !version.startsWith('1.');
  if (!isBerry) {
    const install = 'yarn install --pure-lockfile --ignore-scripts --ignore-engines --non-interactive';
    return {
      ...common,
      release: `yarn@${version ?? '1'}`,
      install: `${install} --registry "$npm_config_registry"`,
      variables: [],
    };
  }
  // With node_modules in place of Plug'n'Play, the project's programs start without Yarn.
  const variables = [
    'NODE_LINKER=node-modules',
    'ENABLE_TELEMETRY=0',
    'ENABLE_SCRIPTS=false',
    'CHECKSUM_BEHAVIOR=update',
  ];
  const forInstall = 'YARN_NPM_REGISTRY_SERVER="$npm_config_registry" YARN_ENABLE_IMMUTABLE_INSTALLS=false';
  return {
    ...common,
    release: `@yarnpkg/cli-dist@${version ?? '4'}`,
    install: `${forInstall} YARN_ENABLE_GLOBAL_CACHE=true yarn install --mode=skip-build`,
    variables: variables.map((variable) => `YARN_${variable}`),
  };
}
