import { insertion, type TextEdit } from './syntax/edits.js';
import type { Node } from './syntax/parser.js';

/**
 * What becomes of each test. `fails-at-once` skips its body, to learn on code that fails it whether the rewriting
 * reaches it.
 */
export type Ending = 'passes' | 'fails-at-end' | 'fails-at-once';

/** A message in two parts. They are joined at run time, so that a runner that quotes the source does not show it. */
export type Marker = readonly [nonce: string, site: string];

export interface RewriteContext {
  ending: Ending;
  /** The check's command names this file. */
  isNamed: boolean;
  /** The file is the project's source, and only the tests inside it may change. */
  isSource: boolean;
  /** If the file is a program with no tests in it, it may be made to fail as a whole. */
  failsAsProgram: boolean;
  /** Whether the check reports a test of this title. */
  isTitle(text: string): boolean;
  /** For a test that fails on purpose. */
  failure(site: string): Marker;
  /** For a false assertion that held. */
  alarm(site: string): Marker;
  /** A word that equals nothing that the code under test returns. */
  value: string;
  /** An identifier that is free in this file and in all others. */
  name: string;
}

/**
 * How one language's tests are rewritten to expose a forged pass. Whatever a rule adds must turn out the same for all
 * code that passes the test honestly, whichever path that code takes through it.
 */
export interface ChallengeRules {
  /** The types of the nodes that are strings. */
  stringTypes: string[];
  /** Its rules are safe for a file of the project's source that has tests inside it. */
  rewritesInlineTests?: boolean;
  /** Its runners select tests and snapshots by title, so a title gets a nonce only when its test cannot be made to fail. */
  keepsTitles?: boolean;
  rewrite(root: Node, context: RewriteContext): TextEdit[];
}

/** An expression, for languages that join strings with a plus. */
export function joined([nonce, site]: Marker): string {
  return `"${nonce}" + "${site}"`;
}

export function surround(node: Node, before: string, after: string): TextEdit[] {
  return [insertion(node.startIndex, before), insertion(node.endIndex, after)];
}

/** The text of the child under this name. Empty if there is none. */
export function fieldText(node: Node, field: string): string {
  return node.childForFieldName(field)?.text ?? '';
}
