import type { Node } from './syntax/parser.js';

/** Where one language's code can be changed in a small way that still builds, and how. */
export interface MutationRules {
  /** The types of the statements that can be dropped. */
  statements: readonly string[];
  /** What stands in place of a dropped statement. */
  dropped(statement: string): string;
  /** The names that a statement brings into being. Code that uses them cannot do without it. */
  declared(statement: Node): string[];
  /** An assignment declares a name only where no earlier code has. */
  declaresByAssigning?: boolean;
  /** A function does not build, or has no defined result, without the `return` at its end. */
  needsFinalReturn?: boolean;
  /** The types of the nodes that choose between branches. */
  branches: readonly string[];
  /** What such a node tests. Null when it cannot be negated. */
  conditionOf(branch: Node): Node | null;
  negated(condition: string): string;
  /** A condition that always has this value. */
  forced(condition: string, value: boolean): string;
  /** The compiler refuses names that nothing uses, so an operand is forced, and not removed. */
  keepsOperands?: boolean;
  /** Whether a node's children are the items of a list. */
  isList(node: Node): boolean;
  /** A list of this type needs its comma when one item is left. */
  listWithComma?: string;
}

/** What the languages that descend from C share. */
export const C_LIKE = {
  conditionOf(branch: Node): Node | null {
    const condition = branch.childForFieldName('condition');
    return condition?.type === 'parenthesized_expression' ? condition.namedChild(0) : condition;
  },
  negated: (condition: string): string => `!(${condition})`,
  forced: (condition: string, value: boolean): string => `(${value} ${value ? '||' : '&&'} (${condition}))`,
};

/** The names in some parts of a declaration. */
export function namesIn(parts: readonly (Node | null)[]): string[] {
  const types = ['identifier', 'shorthand_property_identifier_pattern', 'shorthand_field_identifier'];
  return parts.flatMap((part) => part?.descendantsOfType(types) ?? []).flatMap((name) => name?.text ?? []);
}
