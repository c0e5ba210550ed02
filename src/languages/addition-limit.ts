import { UnavailablePackage } from './package-manager.js';

const MAX_ADDED = 25;

export function requireFewAdditions({ length }: readonly unknown[]): void {
  if (length > MAX_ADDED)
    throw new UnavailablePackage(`the patch adds ${length} dependencies; the limit is ${MAX_ADDED}`);
}
