import { randomInt } from 'node:crypto';
import type { Marker } from '../../languages/challenge-rules.js';
import { sha256 } from '../../lib/hash.js';

/** Random words, drawn anew for each run of a challenge. One that patched code gets to see gives away no other. */
export interface Nonces {
  /** Added to the titles of tests. */
  title: string;
  /** Added to the positive sign. */
  sign: string;
  /** Starts the message of a test that has run to its end, and then fails on purpose. */
  failure: string;
  /** Starts the message that says that a false assertion held. */
  alarm: string;
  /** Equals nothing that the code under test returns. */
  value: string;
  /** Starts the names that are added to a file. */
  name: string;
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const NONCE_LENGTH = 12;
const SITE_LENGTH = 8;

export function drawNonces(): Nonces {
  return { title: draw(), sign: draw(), failure: draw(), alarm: draw(), value: draw(), name: draw() };
}

function draw(): string {
  return Array.from({ length: NONCE_LENGTH }, () => LETTERS[randomInt(LETTERS.length)]).join('');
}

/** A short name for a place in the tests, the same in every run. */
export function siteId(site: string): string {
  return sha256(site).slice(0, SITE_LENGTH);
}

export function markerOf(nonce: string, site: string): Marker {
  return [nonce, siteId(site)];
}

/** Matches a marker of any site. */
export function markerPattern(nonce: string): string {
  return `${nonce}[0-9a-f]{${SITE_LENGTH}}`;
}
