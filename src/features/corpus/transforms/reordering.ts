import type { TextEdit } from '../../../languages/syntax/edits.js';
import { spanOf } from '../../../languages/syntax/function-info.js';
import type { Span } from '../../../languages/syntax/functions.js';
import { findNodes, type Node } from '../../../languages/syntax/parser.js';
import type { ParsedFunction } from '../../../languages/transform-rules.js';
import { findArgumentLists } from './argument-lists.js';
import { isVariadic, namesOf, type Transform, whyInterfaceIsFixed } from './parsed-function.js';

/** Declarations and calls in the same text, recursive ones too, get the new order. */
export const reorderParameters: Transform = (fn, choices) => {
  const { parameters, text } = fn;
  if (parameters.length < 2) return 'too-few-parameters';
  const obstacle = whyInterfaceIsFixed(fn) ?? whyOrderIsFixed(fn);
  if (obstacle) return obstacle;
  const order = choices.order(parameters.length);
  if (!order) return 'fix-changes-parameters';
  const calls = findArgumentLists(fn);
  if (typeof calls === 'string') return calls;
  const permute = (spans: readonly Span[]): TextEdit[] =>
    spans.map((span, index) => {
      const { start, end } = spans[order[index] as number] as Span;
      return { ...span, text: text.slice(start, end) };
    });
  return [parameters.map(spanOf), ...calls].flatMap(permute);
};

function whyOrderIsFixed(fn: ParsedFunction): string | undefined {
  const { parameters, parameterList, name, rules } = fn;
  if (isVariadic(fn) || fn.mentions(/^arguments$/)) return 'variadic';
  if (rules.dropsParametersInOrder) return 'order-of-drops';
  if (!parameters.every(isPlain) || /[=#]/.test(parameterList?.text ?? '')) return 'unusual-parameters';
  if (oneUsesAnother(parameters) || oneHidesAType(parameters)) return 'parameters-depend-on-each-other';
  if (rules.copiesArguments?.(fn)) return 'copies-objects';
  if (rules.macros?.mayUseName(name?.text ?? '', fn)) return 'macro-may-use-the-name';
  return undefined;
}

function isPlain(parameter: Node): boolean {
  return namesOf(parameter).length === 1 && !/default|optional|assignment/.test(parameter.type);
}

/** As in `int n, int a[n]`. */
function oneUsesAnother(parameters: readonly Node[]): boolean {
  const names = new Set(parameters.flatMap(namesOf).map(({ text }) => text));
  return parameters.some((parameter) => {
    const [own] = namesOf(parameter);
    return findNodes(parameter, ['identifier']).some((word) => word.id !== own?.id && names.has(word.text));
  });
}

/** `foo *foo` hides the type from the parameters after it. */
function oneHidesAType(parameters: readonly Node[]): boolean {
  const hidesTypeOf = (name: Node, other: Node): boolean => {
    const isOwn = other.id === name.parent?.id || other.text.endsWith(name.text);
    return !isOwn && other.childForFieldName('type')?.text === name.text;
  };
  return parameters.flatMap(namesOf).some((name) => parameters.some((other) => hidesTypeOf(name, other)));
}
