import type { Language } from '../../../../languages/language.js';
import type { FlatNode } from '../../../../languages/syntax/flat-tree.js';
import type { Multiset } from '../multiset.js';
import { type Edge, mergeEdges, normaliseEdges, union } from './flow-edges.js';
import { FLOW_RULES, type FlowRules } from './flow-rules.js';
import { type FlowToken, findVariables, isToken } from './flow-tokens.js';

/** For each text, the tokens that may have defined it. */
type Definitions = Map<string, readonly number[]>;

/** About here the reference meets Python's limit on recursion, and has no graph. */
const MAX_DEPTH = 980;
/** Each loop doubles the walk of what it holds. */
const MAX_STEPS = 5_000_000;
const NONE: readonly never[] = [];

class NoGraph extends Error {}

export function extractDataflow(root: FlatNode, depth: number, source: string, language: Language): Multiset<string> {
  if (depth > MAX_DEPTH) return new Map();
  const flow = new Flow(findVariables(root, source), FLOW_RULES[language], language === 'python');
  try {
    flow.walk(root);
  } catch (error) {
    if (error instanceof NoGraph) return new Map();
    throw error;
  }
  return normaliseEdges(flow.edges);
}

function fieldOf(node: FlatNode, ...names: string[]): FlatNode | undefined {
  return node.children.find(({ field }) => field !== null && names.includes(field));
}

function required(node: FlatNode | undefined): FlatNode {
  if (!node) throw new NoGraph();
  return node;
}

function addDefinitions(all: Definitions, more: Definitions): void {
  more.forEach((numbers, text) => {
    const known = all.get(text);
    if (known !== numbers) all.set(text, known ? union(known, numbers) : numbers);
  });
}

class Flow {
  readonly edges: Edge[] = [];
  #definitions: Definitions = new Map();
  #steps = 0;

  constructor(
    private readonly variables: ReadonlyMap<FlatNode, FlowToken>,
    private readonly rules: FlowRules,
    private readonly isPython: boolean,
  ) {}

  walk(node: FlatNode): void {
    this.#steps++;
    if (this.#steps > MAX_STEPS) throw new NoGraph();
    if (isToken(node)) {
      this.#use(node);
      return;
    }
    const construct = node.children.length === 0 ? undefined : this.rules.constructs.get(node.type);
    switch (construct) {
      case undefined:
        this.#walkChildren(node);
        break;
      case 'if':
        this.#branches(node);
        break;
      case 'increment':
        this.#link(node, node, true);
        break;
      case 'declaration':
        this.#assign(required(fieldOf(node, 'name', 'pattern')), fieldOf(node, 'value'), false);
        break;
      case 'assignment':
        if (this.isPython) this.#assignInPython(node);
        else this.#assign(required(fieldOf(node, 'left')), required(fieldOf(node, 'right')), true);
        break;
      default:
        this.#loop(node, construct);
    }
  }

  #walkChildren({ children }: FlatNode): void {
    // A comprehension's variables are defined after the expression that uses them.
    if (this.isPython) {
      for (const child of children) {
        if (child.type === 'for_in_clause') this.walk(child);
      }
    }
    for (const child of children) {
      if (!this.isPython || child.type !== 'for_in_clause') this.walk(child);
    }
  }

  #use(node: FlatNode): void {
    const token = this.variables.get(node);
    if (!token) return;
    const parents = this.#definitions.get(token.text);
    if (!parents && node.type === 'identifier') this.#definitions.set(token.text, [token.number]);
    this.edges.push({ token, isComputed: false, names: parents ? [token.text] : NONE, parents: parents ?? NONE });
  }

  #variablesIn(node: FlatNode, found: FlowToken[] = []): FlowToken[] {
    const token = this.variables.get(node);
    if (token) found.push(token);
    else if (!isToken(node)) for (const child of node.children) this.#variablesIn(child, found);
    return found;
  }

  #assign(left: FlatNode, right: FlatNode | undefined, isComputed: boolean): void {
    if (right) this.walk(right);
    this.#link(left, right, isComputed);
  }

  #link(left: FlatNode, right: FlatNode | undefined, isComputed: boolean, keepsRepeats = false): void {
    const sources = right ? this.#variablesIn(right) : [];
    const texts = sources.map(({ text }) => text);
    const parents = sources.map(({ number }) => number);
    const names = keepsRepeats ? texts : union(texts, NONE);
    for (const token of this.#variablesIn(left)) {
      if (!right || keepsRepeats || sources.length > 0) this.edges.push({ token, isComputed, names, parents });
      this.#definitions.set(token.text, [token.number]);
    }
  }

  #assignInPython(node: FlatNode): void {
    const right = node.type === 'for_in_clause' ? node.children.at(-1) : fieldOf(node, 'right');
    if (!right) return;
    const left = required(fieldOf(node, 'left'));
    const targets = left.children.filter(({ type }) => type !== ',');
    const values = right.children.filter(({ type }) => type !== ',');
    const pairsUp = node.type !== 'for_in_clause' && targets.length === values.length && targets.length > 0;
    const pairs = pairsUp
      ? targets.map((target, index) => [target, values[index] as FlatNode] as const)
      : [[left, right] as const];
    for (const [, value] of pairs) this.walk(value);
    for (const [target, value] of pairs) this.#link(target, value, true, true);
  }

  #branches({ children }: FlatNode): void {
    const earlier = this.#definitions;
    const outcomes: Definitions[] = [];
    let main = new Map(earlier);
    let isAlternative = false;
    for (const child of children) {
      isAlternative = this.#isAlternative(child, isAlternative);
      if (isAlternative) {
        this.#definitions = this.rules.sharesEarlier ? earlier : new Map(earlier);
        this.walk(child);
        outcomes.push(this.#definitions);
      } else {
        this.#definitions = main;
        this.walk(child);
        main = this.#definitions;
      }
    }
    const hasElse = children.some(({ type }) => type.includes('else'));
    if (this.rules.keepsEarlier || !hasElse) outcomes.push(earlier);
    for (const outcome of outcomes) addDefinitions(main, outcome);
    this.#definitions = main;
  }

  /** Whether this child of an `if` lies outside its first branch. */
  #isAlternative({ type }: FlatNode, followsAlternative: boolean): boolean {
    if (this.isPython) return /^el(if|se)_clause$/.test(type);
    return followsAlternative || type === 'else' || this.rules.constructs.get(type) === 'if';
  }

  #loop(node: FlatNode, kind: 'for' | 'for-each' | 'while'): void {
    const first = this.edges.length;
    for (const pass of [1, 2]) {
      if (kind === 'for-each') {
        this.#assign(required(fieldOf(node, 'name', 'pattern')), required(fieldOf(node, 'value')), true);
        this.walk(required(fieldOf(node, 'body')));
      } else if (kind === 'for' && this.isPython) {
        required(fieldOf(node, 'right'));
        this.#assignInPython(node);
        if (node.children.at(-1)?.type === 'block') this.walk(node.children.at(-1) as FlatNode);
      } else {
        const children = kind === 'for' && pass === 2 ? this.#repeated(node) : node.children;
        for (const child of children) this.walk(child);
      }
    }
    const ofBothPasses = this.edges.splice(first);
    const distinct = mergeEdges(ofBothPasses, ({ token, isComputed }) => 2 * token.number + Number(isComputed));
    for (const edge of distinct) this.edges.push(edge);
  }

  /** The parts of a `for` loop that run again after its first round. */
  #repeated({ children }: FlatNode): FlatNode[] {
    const head = children.find(({ type }) => type === this.rules.repeatsAfter);
    if (!head) return [];
    const rest = children.slice(children.indexOf(head) + 1);
    const update = fieldOf(head, 'update');
    return update ? [update, ...rest] : rest;
  }
}
