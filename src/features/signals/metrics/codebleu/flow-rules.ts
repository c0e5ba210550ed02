import type { Language } from '../../../../languages/language.js';

export type Construct = 'assignment' | 'declaration' | 'increment' | 'if' | 'for' | 'for-each' | 'while';

/** What the reference's walk knows of a language. It is far from complete, and parity needs it just so. */
export interface FlowRules {
  constructs: ReadonlyMap<string, Construct>;
  /** The child of a `for` after which the rest is walked a second time. */
  repeatsAfter?: string;
  /** After an `if`, the earlier definitions hold even when it has an `else`. */
  keepsEarlier?: boolean;
  /** A later branch starts from, and changes, the very definitions that were there before the `if`. */
  sharesEarlier?: boolean;
}

function rules(types: Partial<Record<Construct, string>>, others: Omit<FlowRules, 'constructs'> = {}): FlowRules {
  const all = { if: 'if_statement', for: 'for_statement', while: 'while_statement', ...types };
  const entries = Object.entries(all).flatMap(([construct, names]) =>
    names.split(' ').map((name) => [name, construct as Construct] as const),
  );
  return { constructs: new Map(entries), ...others };
}

const C = rules({ assignment: 'assignment_expression' });
const JAVASCRIPT = rules(
  {
    assignment: 'assignment_pattern augmented_assignment_expression',
    declaration: 'variable_declarator',
    increment: 'update_expression',
  },
  { repeatsAfter: 'variable_declaration', keepsEarlier: true, sharesEarlier: true },
);

export const FLOW_RULES: Readonly<Record<Language, FlowRules>> = {
  c: C,
  cpp: C,
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  java: rules(
    {
      assignment: 'assignment_expression',
      declaration: 'variable_declarator',
      increment: 'update_expression',
      'for-each': 'enhanced_for_statement',
    },
    { repeatsAfter: 'local_variable_declaration' },
  ),
  go: rules(
    { assignment: 'assignment_statement', declaration: 'var_spec', increment: 'inc_statement' },
    { repeatsAfter: 'for_clause', keepsEarlier: true },
  ),
  python: rules({ assignment: 'assignment augmented_assignment for_in_clause', declaration: 'default_parameter' }),
  // The reference takes a Rust function for a declaration and never enters its body. These rules are ours.
  rust: rules({
    assignment: 'assignment_expression compound_assignment_expr',
    declaration: 'let_declaration let_condition',
    if: 'if_expression',
    'for-each': 'for_expression',
    while: 'while_expression loop_expression',
  }),
};
