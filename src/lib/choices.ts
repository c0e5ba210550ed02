import { InputError } from './errors.js';

/** The value of a flag that takes one of a few words. `flag` is without its dashes. */
export function requireChoice<Choice extends string>(flag: string, value: string, allowed: readonly Choice[]): Choice {
  const choice = allowed.find((one) => one === value);
  if (choice === undefined) throw new InputError(`--${flag} must be one of ${allowed.join(', ')}, not ${value}`);
  return choice;
}
