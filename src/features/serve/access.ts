import { timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import { sha256 } from '../../lib/hash.js';
import { RequestError } from './request-error.js';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** No name is looked up, since whoever owns a name can point it at this machine. */
export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  const version = isIP(address);
  if (version === 0) return host.toLowerCase() === 'localhost';
  return LOOPBACK.check(address, version === 4 ? 'ipv4' : 'ipv6');
}

/** Keeps web pages out, which can reach a loopback port through the user's browser. */
export function requireLocalCaller(host: string | undefined, origin: string | undefined): void {
  const own = parseLoopbackOrigin(`http://${host}`);
  if (!own) throw new RequestError(403, 'the Host header must name localhost or a loopback address');
  if (origin !== undefined && parseLoopbackOrigin(origin)?.port !== own.port) {
    throw new RequestError(403, 'a request from another Origin is refused');
  }
}

function parseLoopbackOrigin(text: string): URL | undefined {
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  return url.href === `http://${url.host}/` && isLoopback(url.hostname) ? url : undefined;
}

export function requireToken(authorization: string | undefined, token: string): void {
  const given = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
  // Hashes have one length, so the time of the comparison says nothing.
  if (timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)))) return;
  const message = "this server needs its token, as the header 'Authorization: Bearer TOKEN'";
  throw new RequestError(401, message, { 'WWW-Authenticate': 'Bearer' });
}
