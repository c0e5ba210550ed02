import { isCFamily } from '../../../languages/index.js';
import type { TextEdit } from '../../../languages/syntax/edits.js';
import type { Span } from '../../../languages/syntax/functions.js';
import { findClosingBracket, type Token, tokenizeCode } from '../../../languages/syntax/lexer.js';
import { macroNeeds } from './macros.js';
import { fixedInterface, isVariadic, namesOf, type ParsedFunction, type Transform } from './parsed-function.js';

/** Declarations and calls in the same text, recursive ones too, get the new order. */
export const reorderParameters: Transform = (fn, choices) => {
  const { parameters, text } = fn;
  const obstacle = parameters.length < 2 ? 'too-few-parameters' : (fixedInterface(fn) ?? fixedOrder(fn));
  if (obstacle) return obstacle;
  const order = choices.order(parameters.length);
  if (!order) return 'fix-changes-parameters';
  const calls = argumentLists(fn);
  if (typeof calls === 'string') return calls;
  const permuted = (spans: readonly Span[]): TextEdit[] =>
    spans.map((span, index) => {
      const { start, end } = spans[order[index] as number] as Span;
      return { ...span, text: text.slice(start, end) };
    });
  return [parameters.map(({ startIndex, endIndex }) => ({ start: startIndex, end: endIndex })), ...calls].flatMap(
    permuted,
  );
};

function fixedOrder(fn: ParsedFunction): string | undefined {
  const { parameters, parameterList, language, body, macros, name } = fn;
  if (isVariadic(fn) || fn.mentions(/^arguments$/)) return 'variadic';
  if (language === 'rust') return 'order-of-drops';
  const names = parameters.map(namesOf);
  const isPlain = parameters.every(
    ({ type }, index) => names[index]?.length === 1 && !/default|optional|assignment/.test(type),
  );
  if (!isPlain || /[=#]/.test(parameterList?.text ?? '')) return 'unusual-parameters';
  const needsAnother = parameters.some((parameter, index) =>
    parameter
      .descendantsOfType('identifier')
      .some((word) => word?.id !== names[index]?.[0]?.id && names.flat().some(({ text }) => text === word?.text)),
  );
  // `foo *foo` hides the type from the parameters after it.
  const hidesAType = names
    .flat()
    .some((own) =>
      parameters.some(
        (other) =>
          other.id !== own.parent?.id &&
          other.childForFieldName('type')?.text === own.text &&
          !other.text.endsWith(own.text),
      ),
    );
  if (needsAnother || hidesAType) return 'parameters-depend-on-each-other';
  if (language === 'cpp' && !parameters.every(({ text }) => isCheapToPass(text))) return 'copies-objects';
  return isCFamily(language) && macroNeeds(name?.text ?? '', body.text, macros) ? 'macro-may-use-the-name' : undefined;
}

/** A pointer, a plain reference or a number: passing it runs no constructor. */
export function isCheapToPass(parameter: string): boolean {
  return (
    !parameter.includes('&&') &&
    /[*&]\s*(const\s+)?\w+$|\b(int|char|bool|long|short|unsigned|float|double|\w*int\d+(_t)?|s?size_t)\s+\w+$/.test(
      parameter,
    )
  );
}

function argumentLists({ text, language, name, parameters }: ParsedFunction): Span[][] | string {
  const tokens = tokenizeCode(text, language);
  const lists: Span[][] = [];
  for (const [at, token] of tokens.entries()) {
    const isTemplate = token.kind === 'string' && token.text.includes('{') && /script$|python/.test(language);
    if (isTemplate && token.text.split(/[^\w$]+/).includes(name?.text ?? ' ')) return 'used-in-a-template';
    if (
      token.text !== name?.text ||
      token.start === name.startIndex ||
      (/^(\.|->)$/.test(tokens[at - 1]?.text ?? '') && language === 'c')
    )
      continue;
    if (/^(cpp|java)$/.test(language)) return 'may-be-overloaded';
    if (tokens[at + 1]?.text !== '(' || tokens[at - 1]?.text === '.') return 'used-as-a-value';
    const inner = tokens.slice(at + 2, findClosingBracket(tokens, at + 1));
    const hasEffects = inner.some(
      ({ text: mark }, index) =>
        /^(\+\+|--|[-+*/%&|^:]?=|<<=|>>=|#|await|yield|<)$/.test(mark) ||
        (mark === '(' && /[\w)\]]$/.test(inner[index - 1]?.text ?? '') && inner[index - 1]?.text !== 'sizeof'),
    );
    const spans = splitAtCommas(inner);
    if (spans.some(({ start }) => text.startsWith('...', start) || (language === 'python' && text[start] === '*')))
      return 'variadic';
    if (hasEffects || spans.length !== parameters.length) return 'order-of-arguments-matters';
    lists.push(spans);
  }
  return lists;
}

function splitAtCommas(tokens: readonly Token[]): Span[] {
  const spans: Span[] = [];
  for (let [at, first] = [0, 0]; at <= tokens.length; at++) {
    const token = tokens[at];
    const last = tokens[at - 1];
    if (token && '([{'.includes(token.text)) at = findClosingBracket(tokens, at);
    else if (last && at > first && (!token || token.text === ',')) {
      spans.push({ start: (tokens[first] as Token).start, end: last.start + last.text.length });
      first = at + 1;
    }
  }
  return spans;
}
