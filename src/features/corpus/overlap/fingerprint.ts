import { PACKS } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { followsMemberAccess, textAt, tokenizeCode } from '../../../languages/syntax/lexer.js';
import { sha256 } from '../../../lib/hash.js';

/** What two functions are compared by. Layout and comments are in none of it. */
export interface Fingerprint {
  exact: string;
  /** Equal after any consistent renaming. In a short function, the names of what it calls and of fields must stay. */
  renamed: string;
  /** The sorted hashes of its runs of tokens, blind to names. Empty for a short function. */
  shingles: Int32Array;
}

/** Below this, unrelated functions often have the same shape. */
const SHORT_TOKENS = 50;
const SHINGLE_TOKENS = 7;
const LAST_DIGIT = '9'.charCodeAt(0);

export function computeFingerprint(code: string, language: Language): Fingerprint | undefined {
  const tokens = tokenizeCode(code, language);
  if (tokens.length === 0) return undefined;
  // Data sets call one function C or C++, and both must give it the same print.
  const { keywords } = PACKS[PACKS[language].baseLanguage ?? language].syntax;
  const isShort = tokens.length < SHORT_TOKENS;
  const parameters = tokens.findIndex(({ text }, at) => text === '(' && !keywords.has(textAt(tokens, at - 1)));
  const ownName = textAt(tokens, parameters - 1);
  const isCalledOrField = (at: number): boolean => textAt(tokens, at + 1) === '(' || followsMemberAccess(tokens, at);
  // A name stands for how far back it last occurred, which no renaming changes.
  const lastSeen = new Map<string, number>();
  const kinds = new Int32Array(tokens.length);
  const distances = new Int32Array(tokens.length);
  for (const [at, { text, kind }] of tokens.entries()) {
    const isName = kind === 'word' && text.charCodeAt(0) > LAST_DIGIT && !keywords.has(text);
    const mustStay = isShort && text !== ownName && isCalledOrField(at);
    if (!isName || mustStay) kinds[at] = hashOf(text);
    else {
      distances[at] = at - (lastSeen.get(text) ?? at);
      lastSeen.set(text, at);
    }
  }
  return {
    exact: sha256(tokens.map(({ text }) => text).join(' ')).slice(0, 24),
    renamed: sha256(Buffer.concat([Buffer.from(kinds.buffer), Buffer.from(distances.buffer)])).slice(0, 24),
    shingles: isShort ? new Int32Array() : shinglesOf(kinds, distances),
  };
}

export function jaccard(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  let inA = 0;
  let inB = 0;
  while (inA < a.length && inB < b.length) {
    const x = a[inA] as number;
    const y = b[inB] as number;
    if (x === y) shared++;
    if (x <= y) inA++;
    if (y <= x) inB++;
  }
  return shared / (a.length + b.length - shared);
}

/** One round of a multiplicative hash. */
export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ (mixed >>> 13);
}

function hashOf(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** Only a repeat within the run counts, so that an edit elsewhere leaves the run's hash alone. */
function shinglesOf(kinds: Int32Array, distances: Int32Array): Int32Array {
  const all = new Int32Array(kinds.length - SHINGLE_TOKENS + 1);
  for (let start = 0; start < all.length; start++) {
    let hash = 1;
    for (let offset = 0; offset < SHINGLE_TOKENS; offset++) {
      const distance = distances[start + offset] as number;
      hash = mix(hash, (kinds[start + offset] as number) + (distance <= offset ? distance : 0));
    }
    all[start] = hash;
  }
  return all.sort().filter((hash, at) => at === 0 || hash !== all[at - 1]);
}
