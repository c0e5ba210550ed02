import type { Use } from '../../additions.js';

/** One entry of a manifest. */
export interface Declaration {
  /** In pip's spelling. It may also be an address or a path. */
  text: string;
  use: Use;
  /** The extra or the group that it stands in. */
  group?: string | undefined;
}

/** A name with optional extras, versions and markers. Never an address, a path or an option. */
export const REQUIREMENT =
  /^[A-Za-z0-9][\w.-]*\s*(\[[\w, .-]+\])?\s*(\(?\s*([<>=!~]=?=?\s*[\w.*+!-]+\s*,?\s*)+\)?)?\s*(;[\w\s.,<>=!~'"()*-]+)?$/;

const MAX_REQUIREMENT_LENGTH = 200;

const DEVELOPMENT_WORD =
  /(^|[^a-z])(tests?|testing|dev|devel|develop|development|docs?|lint|linting|ci|typing|mypy|build|release)($|[^a-z])/i;

export function isRequirement(text: string): boolean {
  return text.length < MAX_REQUIREMENT_LENGTH && REQUIREMENT.test(text);
}

/** A requirement that is to come from a repository or another host. */
export function isAddress(text: string): boolean {
  return /\b(?!file:)[a-z]+:\/\/| @ (source:|\w+@)/.test(text);
}

export function nameOf(requirement: string): string {
  return (/^[\w.-]*/.exec(requirement)?.[0] ?? '').toLowerCase().replace(/[-_.]+/g, '-');
}

/** Whether the name of an extra, or of a requirements file, says that it is for the project's developers. */
export function isForDevelopment(name: string): boolean {
  return DEVELOPMENT_WORD.test(name);
}

export function useOfExtra(name: string): Use {
  return isForDevelopment(name) ? 'development' : 'optional';
}

export function declare(texts: readonly string[], use: Use, group?: string): Declaration[] {
  return texts.map((text) => ({ text: text.trim(), use, group }));
}
