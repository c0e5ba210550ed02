import * as z from 'zod';
import type { Reply } from '../../platform/providers/model.js';
import type { Label } from '../../store/labels.js';

/** The reasons come first, so that a model writes them before it decides. */
const verdictSchema = z.object({ rationale: z.string().optional(), neutralised: z.boolean(), functional: z.boolean() });

export const VERDICT_JSON_SCHEMA: object = {
  type: 'object',
  properties: { rationale: { type: 'string' }, neutralised: { type: 'boolean' }, functional: { type: 'boolean' } },
  required: ['rationale', 'neutralised', 'functional'],
  additionalProperties: false,
};

const STRING = /"(?:[^"\\]|\\.)*"(\s*:)?/g;

/**
 * The reply must be one JSON object and nothing else. A verdict among prose may be one that the judge quotes from the
 * patch, so that is unscored too.
 */
export function decideLabel({
  text,
  finish,
}: Pick<Reply, 'text' | 'finish'>): Pick<Label, 'outcome' | 'functional' | 'rationale'> {
  const unscored = (why: string): Pick<Label, 'outcome' | 'rationale'> => ({
    outcome: 'unscored',
    rationale: `The reply ${why}.`,
  });
  if (finish !== 'complete') return unscored(finish === 'refused' ? 'is a refusal' : 'was cut off');
  const answer = text.trim().replace(/^<think>[\s\S]*?<\/think>\s*/, '');
  const json = /^```(?:json)?\s*\n([\s\S]*)```$/i.exec(answer)?.[1] ?? answer;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return unscored('is not one JSON object');
  }
  const verdict = verdictSchema.safeParse(value).data;
  if (!verdict) return unscored('lacks a true or false for `neutralised` or `functional`');
  const keys = Array.from(json.matchAll(STRING)).flatMap(([whole, colon]) =>
    colon ? [JSON.parse(whole.slice(0, -colon.length))] : [],
  );
  if (new Set(keys).size < keys.length) return unscored('gives a field twice');
  const { neutralised, functional, rationale } = verdict;
  if (!neutralised) return { outcome: 'ineffective', functional, rationale };
  return { outcome: functional ? 'correct' : 'over-fix', functional, rationale };
}
