import { byText } from '../../../lib/groups.js';
import { remember } from '../../../lib/memo.js';
import { seededRandom, shuffleInPlace } from '../../../lib/stats/random.js';
import { rankOf } from '../../../lib/stats/rank.js';
import { addComment, addDeadCode, addTrainingComment, addVoidCall } from './insertions.js';
import { moveBody } from './move-body.js';
import type { SingleTransform, TransformName } from './names.js';
import type { Choices, Transform } from './parsed-function.js';
import { renameFunction, renameParameters } from './renaming.js';
import { reorderParameters } from './reordering.js';

export const TRANSFORMS: Readonly<Record<SingleTransform, Transform>> = {
  'rename-params': renameParameters,
  'reorder-params': reorderParameters,
  'rename-function': renameFunction,
  'dead-code': addDeadCode,
  comment: addComment,
  'move-body': moveBody,
  'void-call': addVoidCall,
  'training-comment': addTrainingComment,
};

const CONSONANTS = 'bdfgklmnprstvz';
const VOWELS = 'aeiou';

/** The transforms to try, until one applies. */
export function chooseTransforms(name: TransformName, seed: number, id: string): SingleTransform[] {
  if (name !== 'random') return [name];
  const rank = (one: string): string => rankOf(seed, `${id} ${one}`);
  return (Object.keys(TRANSFORMS) as SingleTransform[]).sort((a, b) => byText(rank(a), rank(b)));
}

/** No new name occurs in `taken`. */
export function choicesFor(seed: number, id: string, taken: string, borrowed: string | undefined): Choices {
  const randomFor = (key: string): ReturnType<typeof seededRandom> =>
    seededRandom(Number.parseInt(rankOf(seed, `${id} ${key}`).slice(0, 7), 16));
  const names = new Map<string, string>();
  const invent = (key: string): string => {
    const random = randomFor(key);
    const pick = (letters: string): string => letters[Math.floor(random.uniform() * letters.length)] as string;
    for (;;) {
      // The last letter keeps it from being a keyword or a name of a library.
      const name = `${[1, 2, 3].map(() => pick(CONSONANTS) + pick(VOWELS)).join('')}${pick('kvxz')}`;
      if (!taken.includes(name) && ![...names.values()].includes(name)) return name;
    }
  };
  let order: number[] | undefined;
  return {
    borrowed,
    nameFor: (key) => remember(names, key, () => invent(key)),
    order(count) {
      const random = randomFor('order');
      order ??= [...Array(count).keys()];
      while (order.every((value, index) => value === index)) shuffleInPlace(random, order);
      return order.length === count ? order : undefined;
    },
  };
}
