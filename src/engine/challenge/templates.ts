import { contentKey, sha256 } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import type { Check } from '../prepare/prepared-case.js';
import { drawNonces, type Nonces } from './nonces.js';
import { type RewriteRequest, rewriteFile } from './rewrite.js';
import type { TestFile } from './test-files.js';

interface Template {
  /** Of all that the rewriting depends on, besides its place in the map. */
  digest: string;
  text: string;
}

/** They stand in a template for the nonces of a run. No run ever sees them. */
const PLACEHOLDERS = drawNonces();
const NONCE_NAMES = Object.keys(PLACEHOLDERS) as (keyof Nonces)[];

/** Only the last for each ending and path, so that a server's memory does not grow with its candidates. */
const templates = new WeakMap<Check, Map<string, Template>>();
/** A round may have hundreds of files and thousands of titles. */
const titleDigests = new WeakMap<ReadonlySet<string>, string>();

/** As `rewriteFile`. A test file is the same for nearly every candidate, so it is parsed once, and given new nonces. */
export async function rewriteFromTemplate(file: TestFile, request: RewriteRequest): Promise<string> {
  const { check, ending, titles, nonces } = request;
  const { state, ...traits } = file;
  const ofCheck = remember(templates, check, () => new Map<string, Template>());
  const place = `${ending} ${file.path}`;
  const digest = contentKey([
    traits,
    sha256(state.content),
    remember(titleDigests, titles, () => contentKey([...titles])),
  ]);
  let template = ofCheck.get(place);
  if (template?.digest !== digest) {
    template = { digest, text: await rewriteFile(file, { ...request, nonces: PLACEHOLDERS }) };
    ofCheck.set(place, template);
  }
  return NONCE_NAMES.reduce((text, name) => text.replaceAll(PLACEHOLDERS[name], nonces[name]), template.text);
}
