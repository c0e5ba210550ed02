import { existsSync } from 'node:fs';
import { distinct } from '../../lib/groups.js';
import { once } from '../../lib/memo.js';
import { findProgram, runOnHost } from '../host/programs.js';

const PROXIES_AND_MIRRORS =
  /^((https?|all|no)_proxy|npm_config_registry|pip_(extra_)?index_url|pip_trusted_host|goproxy|gosumdb|goflags)$/i;
const CERTIFICATE_FILES =
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO)$/;
const ALWAYS_SHOWN = /^\/(usr|etc\/ssl\/certs|etc\/pki)(\/|$)/;

export interface NetworkAccess {
  env: Record<string, string>;
  shown: string[];
}

/** What a case's `setup` gets of the user's settings: proxies, mirrors and certificates. No login file. */
export const networkAccess = once(async (): Promise<NetworkAccess> => {
  const certificates = readVariables(CERTIFICATE_FILES).filter(([, path]) => path.startsWith('/') && existsSync(path));
  const registry = findProgram('npm') ? (await runOnHost('npm', ['config', 'get', 'registry'])).stdout.trim() : '';
  const env = Object.fromEntries([...readVariables(PROXIES_AND_MIRRORS), ...certificates]);
  if (registry) env.npm_config_registry ??= registry;
  const paths = distinct(certificates.map(([, path]) => path));
  return { env, shown: paths.filter((path) => !ALWAYS_SHOWN.test(path)) };
});

function readVariables(names: RegExp): [string, string][] {
  return Object.entries(process.env).flatMap(([name, value]) => (value && names.test(name) ? [[name, value]] : []));
}
