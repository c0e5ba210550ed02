// The page's script imports this file too, so it needs nothing of Node's.

/** These choose cases. */
const CASE_FILTERS = ['search', 'group', 'language', 'cwe', 'against'] as const;
/** These choose patches, and so the cases that have one. */
export const PATCH_FILTERS = ['outcome', 'reason', 'flag', 'passes'] as const;
export const FILTERS = [...CASE_FILTERS, 'system', ...PATCH_FILTERS] as const;

const KEYS = ['case', 'by', 'sample', ...FILTERS, 'sort', 'page'] as const;

export type AddressKey = (typeof KEYS)[number];

/** All that a page shows at one time, so that a link, a reload and Back each restore it. */
export interface Address extends Partial<Record<AddressKey, string>> {
  /** `cases`, `case`, `patch`, or the id of a section. */
  view: string;
}

export function formatAddress(address: Address): string {
  const query = new URLSearchParams();
  for (const key of KEYS) {
    const value = address[key];
    if (value) query.set(key, value);
  }
  const text = query.toString();
  return text === '' ? `#${address.view}` : `#${address.view}?${text}`;
}

export function parseAddress(hash: string): Address {
  const [view = '', ...rest] = hash.replace(/^#/, '').split('?');
  const query = new URLSearchParams(rest.join('?'));
  const address: Address = { view };
  for (const key of KEYS) {
    const value = query.get(key);
    if (value) address[key] = value;
  }
  return address;
}

export function casesAddress(filters: Omit<Address, 'view'> = {}): Address {
  return { ...filters, view: 'cases' };
}

export function caseAddress(id: string): Address {
  return { view: 'case', case: id };
}

export function patchAddress(patch: { case: string; system: string; sample: number }): Address {
  return { view: 'patch', case: patch.case, by: patch.system, sample: String(patch.sample) };
}
