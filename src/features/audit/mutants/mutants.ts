import { PACKS } from '../../../languages/index.js';
import { edited, lineAt } from '../../../languages/syntax/edits.js';
import type { Span } from '../../../languages/syntax/functions.js';
import { loadSyntax, type Node } from '../../../languages/syntax/parser.js';
import { seededRandom, shuffleInPlace } from '../../../lib/stats/random.js';
import type { ParsedFix } from '../parsed-fix.js';
import { type Mutation, mutationsOf } from './operators.js';
import { isInScope, type Scope, scopesOf } from './scope.js';

/** The reference fix with one small change. */
export interface Mutant extends Mutation {
  scope: Scope;
}

/** In the order of the code. */
export async function listMutants(parsedFix: ParsedFix): Promise<Mutant[]> {
  const all = (await Promise.all(scopesOf(parsedFix).map(mutantsIn))).flat();
  const keyOf = ({ scope, edit }: Mutant): string => JSON.stringify([scope.source.path, edit]);
  return [...new Map(all.map((mutant) => [keyOf(mutant), mutant])).values()];
}

/** Every mutant has the same chance, so the score of the chosen ones estimates that of all. */
export function chooseMutants(all: readonly Mutant[], most: number, seed: number): Mutant[] {
  const shuffled = [...all];
  shuffleInPlace(seededRandom(seed), shuffled);
  const chosen = new Set(shuffled.slice(0, most));
  return all.filter((mutant) => chosen.has(mutant));
}

export function textOf({ scope, edit }: Mutant): string {
  return edited(scope.source.text, [edit]);
}

export function placeOf({ scope: { source }, edit }: Mutant): string {
  return `${source.path}:${lineAt(source.text, edit.start)}`;
}

/** A case's build need not load every file, so a syntax error could pass for a failing test. */
export async function stillParses(mutant: Mutant): Promise<boolean> {
  const { language, source } = mutant.scope;
  const syntax = await loadSyntax(language);
  const hasError = (text: string): boolean => syntax.read(text, (root) => root.hasError);
  return !hasError(textOf(mutant)) || hasError(source.text);
}

async function mutantsIn(scope: Scope): Promise<Mutant[]> {
  const { source, language, functions, hunks } = scope;
  const rules = await PACKS[language].mutations();
  const spans = [...hunks, ...functions.map(({ outer }) => outer)];
  return (await loadSyntax(language)).read(source.text, (root) =>
    nodesTouching(root, spans)
      .flatMap((node) => mutationsOf(node, rules))
      .filter((mutation) => isInScope(mutation, scope))
      .map((mutation) => ({ ...mutation, scope })),
  );
}

function nodesTouching(root: Node, spans: readonly Span[]): Node[] {
  const nodes: Node[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const { startIndex, endIndex } = node;
    if (!spans.some(({ start, end }) => start < endIndex && startIndex < end)) continue;
    nodes.push(node);
    for (const child of node.namedChildren.toReversed()) if (child) waiting.push(child);
  }
  return nodes;
}
