// Registries on loopback. Each returns the variables that point its client at it. A package named `outage` gets a 503,
// and a module's v1.9.9 a 403.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { create } from 'tar';
import { under } from './cases.js';
import { serve } from './server.js';

export const DIRECT = { NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' };

export const sha256 = (content) => createHash('sha256').update(content).digest('hex');

function zip(files) {
  const entries = Object.entries(files).map(([path, text]) => [path, strToU8(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: new Date(2020, 0) }));
}

let isDown = false;

/** Every registry of this test file answers 503 until `work` has ended. */
export async function duringOutage(work) {
  isDown = true;
  try {
    return await work();
  } finally {
    isDown = false;
  }
}

export function serveFiles(files, requests = []) {
  return serve(({ url }, response) => {
    requests.push(url);
    if (isDown || url.includes('outage')) return response.writeHead(503).end();
    if (url.includes('/v1.9.9.')) return response.writeHead(403).end();
    response.writeHead(url in files ? 200 : 404, url.endsWith('/') ? { 'content-type': 'text/html' } : {});
    response.end(files[url]);
  });
}

export function wheel({ name, version, modules, needs = [] }) {
  const info = `${name}-${version}.dist-info`;
  const requires = needs.map((need) => `Requires-Dist: ${need}\n`).join('');
  const files = {
    ...modules,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${requires}`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  };
  const record = [...Object.keys(files), `${info}/RECORD`].map((path) => `${path},,\n`).join('');
  return zip({ ...files, [`${info}/RECORD`]: record });
}

/** A release with no `modules` comes as source alone. */
export async function servePythonIndex(releases) {
  const files = {};
  for (const release of releases) {
    const { name, version, modules } = release;
    const file = `/${name}-${version}${modules ? '-py3-none-any.whl' : '.tar.gz'}`;
    files[file] = modules ? wheel(release) : '';
    files[`/${name}/`] = `${files[`/${name}/`] ?? '<!DOCTYPE html>'}<a href="${file}">${file.slice(1)}</a>`;
  }
  const settings = { PIP_EXTRA_INDEX_URL: '', PIP_FIND_LINKS: '', PIP_CONFIG_FILE: '/dev/null', PIP_RETRIES: '0' };
  return { ...DIRECT, ...settings, PIP_NO_CACHE_DIR: '1', PIP_INDEX_URL: await serveFiles(files) };
}

/** Serves one release, whose index.js is `code`. `requests` receives the paths that are asked for. */
export function serveNpmPackage(user, { manifest, code }, requests = []) {
  return serveNpmReleases(user, [{ manifest, files: { 'index.js': code } }], requests);
}

/** Serves releases of one package, the newest last. */
export async function serveNpmReleases(user, releases, requests = []) {
  const { name, version: latest } = releases.at(-1).manifest;
  const files = {};
  const address = await serveFiles(files, requests);
  const versions = {};
  for (const { manifest, files: own } of releases) {
    const folder = `releases/${name}-${manifest.version}`;
    user.write({ ...under(`${folder}/package`, { ...own, 'package.json': JSON.stringify(manifest) }), npmrc: '' });
    await create({ gzip: true, cwd: user.path(folder), file: user.path('package.tgz') }, ['package']);
    const path = `/${name}/-/${name}-${manifest.version}.tgz`;
    files[path] = readFileSync(user.path('package.tgz'));
    const integrity = `sha512-${createHash('sha512').update(files[path]).digest('base64')}`;
    versions[manifest.version] = { ...manifest, dist: { tarball: address + path, integrity } };
  }
  files[`/${name}`] = JSON.stringify({ name, 'dist-tags': { latest }, versions });
  const settings = {
    registry: address,
    userconfig: user.path('npmrc'),
    cache: user.path('npm'),
    noproxy: '127.0.0.1',
    fetch_retries: '0',
  };
  const variables = Object.entries(settings).flatMap(([key, value]) => [
    [`npm_config_${key}`, value],
    [`NPM_CONFIG_${key.toUpperCase()}`, value],
  ]);
  return Object.fromEntries(variables);
}

export async function serveGoProxy(releases) {
  const files = {};
  for (const { name, version, code, needs = [] } of releases) {
    const manifest = `module ${name}\n\ngo 1.18\n${needs.map((need) => `require ${need}\n`).join('')}`;
    files[`/${name}/@v/list`] = `${version}\n`;
    files[`/${name}/@v/${version}.info`] = JSON.stringify({ Version: version });
    files[`/${name}/@v/${version}.mod`] = manifest;
    files[`/${name}/@v/${version}.zip`] = zip(under(`${name}@${version}`, { 'go.mod': manifest, 'a.go': code }));
  }
  return { ...DIRECT, GOENV: 'off', GOPRIVATE: '', GONOPROXY: '', GOSUMDB: 'off', GOPROXY: await serveFiles(files) };
}

/** Names must have four letters or more. */
export async function serveCrates(user, releases) {
  const files = {};
  for (const { name, version, code, yanked = false } of releases) {
    const folder = `${name}-${version}`;
    const manifest = `[package]\nname = "${name}"\nversion = "${version}"\n`;
    user.write(under(`crates/${folder}`, { 'Cargo.toml': manifest, 'src/lib.rs': code }));
    await create({ gzip: true, cwd: user.path('crates'), file: user.path('crate.tgz') }, [folder]);
    const archive = readFileSync(user.path('crate.tgz'));
    const listing = `/${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`;
    const entry = { name, vers: version, deps: [], features: {}, cksum: sha256(archive), yanked };
    files[listing] = `${files[listing] ?? ''}${JSON.stringify(entry)}\n`;
    files[`/files/${name}/${version}/download`] = archive;
  }
  const address = await serveFiles(files);
  files['/config.json'] = JSON.stringify({ dl: `${address}/files` });
  const settings = `[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+${address}/"\n`;
  user.write({ 'cargo/config.toml': `${settings}[net]\nretry = 0\n` });
  return { ...DIRECT, CARGO_HOME: user.path('cargo') };
}
