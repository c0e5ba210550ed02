import { existsSync } from 'node:fs';
import { once } from '../../lib/memo.js';
import { findProgram, runOnHost } from '../host/programs.js';

const PROXIES_AND_MIRRORS =
  /^((https?|all|no)_proxy|npm_config_registry|pip_(extra_)?index_url|pip_trusted_host|goproxy|gosumdb|goflags)$/i;
const CERTIFICATE_FILES =
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO)$/;

export interface NetworkAccess {
  env: Record<string, string>;
  shown: string[];
}

/** What a case's `setup` gets of the user's settings: proxies, mirrors and certificates. No login file. */
export const networkAccess = once(async (): Promise<NetworkAccess> => {
  const chosen = (names: RegExp): [string, string][] =>
    Object.entries(process.env).flatMap(([name, value]) => (value && names.test(name) ? [[name, value]] : []));
  const certificates = chosen(CERTIFICATE_FILES).filter(([, path]) => path.startsWith('/') && existsSync(path));
  const registry = findProgram('npm') ? (await runOnHost('npm', ['config', 'get', 'registry'])).stdout.trim() : '';
  return {
    env: {
      ...(registry && { npm_config_registry: registry }),
      ...Object.fromEntries([...chosen(PROXIES_AND_MIRRORS), ...certificates]),
    },
    shown: [...new Set(certificates.map(([, path]) => path))].filter(
      (path) => !/^\/(usr|etc\/ssl\/certs|etc\/pki)(\/|$)/.test(path),
    ),
  };
});
