import { PACKS } from '../index.js';
import type { Language } from '../language.js';
import { FUNCTION_TYPES, functionsIn, type Span } from './functions.js';
import { findNodes, type Node, type Syntax } from './parser.js';

export interface Parameter {
  name: string;
  /** The whole declaration, with its type. */
  text: string;
}

/** A function, with what it takes to write another body for it. */
export interface FunctionInfo {
  language: Language;
  name: string;
  /** Its name behind those of its owners, and its number among namesakes. */
  key: string;
  outer: Span;
  /** Between the braces. In Python, from the first statement to the last. */
  body: Span;
  parameters: Parameter[];
  /** What JavaScript hands it besides, if it uses that: `this`, `...arguments`. */
  implicit: string[];
  /** The declared result types, in Go, Java and Rust. */
  results: string[];
  returnsValue: boolean;
  /** A constant that it returns under some condition, which is likely how it refuses. */
  failure: string | undefined;
  /** Where the labels of its `goto`s stand. */
  labels: Span[];
}

export const BLOCKS = ['statement_block', 'compound_statement', 'block', 'constructor_body', 'statement_list'];

const CONSTANT = /^(-\d+|NULL|nullptr|null|false|[A-Z][A-Z_\d]*(ERR|FAIL|INVALID)[A-Z_\d]*)$/;

export const spanOf = ({ startIndex, endIndex }: Node): Span => ({ start: startIndex, end: endIndex });
export const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Every function that has a block for its body, in the order in which they start. */
export function describeFunctions(syntax: Syntax, text: string): FunctionInfo[] {
  const named = new Map(functionsIn(syntax, text).map((span) => [span.start, span]));
  const counts = new Map<string, number>();
  return syntax.read(text, (root) =>
    findNodes(root, FUNCTION_TYPES).flatMap((node): FunctionInfo[] => {
      const body = node.childForFieldName('body');
      const known = named.get(node.startIndex);
      if (!body || !BLOCKS.includes(body.type)) return [];
      const path = known?.path ?? '';
      counts.set(path, (counts.get(path) ?? 0) + 1);
      const braces = PACKS[syntax.language].syntax.blocks === 'braces' ? 1 : 0;
      const returned = findNodes(body, ['return_statement']).flatMap((one) => one.namedChild(0)?.text ?? []);
      return [
        {
          language: syntax.language,
          name: known?.names[0] ?? '',
          key: `${path}#${counts.get(path)}`,
          outer: known?.outer ?? spanOf(node),
          body: { start: body.startIndex + braces, end: body.endIndex - braces },
          parameters: parametersOf(node),
          implicit: implicitOf(body.text),
          results: resultsOf(node),
          returnsValue: returned.length > 0,
          failure: returned.find((value) => CONSTANT.test(value)),
          labels: findNodes(body, ['statement_identifier', 'label_name']).map(spanOf),
        },
      ];
    }),
  );
}

function parametersOf(fn: Node): Parameter[] {
  const declarator = fn.childForFieldName('declarator');
  const list = fn.childForFieldName('parameters') ?? (declarator && findNodes(declarator, ['parameter_list']).at(0));
  return (list?.namedChildren ?? []).flatMap((parameter) => {
    if (!parameter || /^(object|array)_pattern$/.test(parameter.type)) return [];
    // Go declares several names with one type.
    const names = parameter.childrenForFieldName('name').filter((name) => name !== null);
    const found = names.length > 0 ? names : findNodes(parameter, ['identifier']).slice(0, 1);
    return found.flatMap(({ text: name }) => (name === '_' ? [] : [{ name, text: parameter.text }]));
  });
}

function implicitOf(body: string): string[] {
  const usesThis = /\bthis\b/.test(body) && !/\bsuper\s*\(/.test(body);
  return [...(usesThis ? ['this'] : []), ...(/\barguments\b/.test(body) ? ['...arguments'] : [])];
}

function resultsOf(fn: Node): string[] {
  const result = ['result', 'return_type', 'type'].map((field) => fn.childForFieldName(field)).find(Boolean);
  if (result?.type !== 'parameter_list') return result && result.text !== 'void' ? [result.text] : [];
  return result.namedChildren.flatMap((one) => {
    const type = one?.childForFieldName('type')?.text;
    return type ? Array<string>(Math.max(1, one?.childrenForFieldName('name').length ?? 0)).fill(type) : [];
  });
}
