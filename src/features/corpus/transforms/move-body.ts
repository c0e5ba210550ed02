import { edited } from '../../../languages/syntax/edits.js';
import type { Node } from '../../../languages/syntax/parser.js';
import type { MoveBodyRules, ParsedFunction } from '../../../languages/transform-rules.js';
import { isVariadic, namesOf, replacing, type Transform, whyInterfaceIsFixed } from './parsed-function.js';
import { asStatement, inNewlinesOf, insertBefore } from './placement.js';
import { KNOWS_ITS_NAME } from './renaming.js';

const KNOWS_ITS_PLACE = /^(__LINE__|__builtin_(return|frame)_address|_RET_IP_)$/;

/** The body becomes a new function, and the old one passes its parameters on. */
export const moveBody: Transform = (fn, { nameFor }) => {
  const { node, name, body, parameters, head, text } = fn;
  const rules = fn.rules.moveBody;
  if (!rules) return 'not-for-this-language';
  const obstacle = whyBodyCannotMove(fn, rules) ?? whyParametersCannotBePassed(fn);
  if (obstacle) return obstacle;
  if (!name) return 'method';

  const helperName = nameFor('moved body');
  const nameInHead = { start: name.startIndex - node.startIndex, end: name.endIndex - node.startIndex };
  const helperHead = rules.helperHead(edited(head, [{ ...nameInHead, text: helperName }]), fn);
  const defining = insertBefore(fn, helperHead + text.slice(body.startIndex, body.endIndex));
  if (typeof defining === 'string') return defining;

  const passed = parameters.flatMap(namesOf).map((parameter) => parameter.text);
  const call = `${helperName}(${passed.join(', ')})`;
  const statement = asStatement(fn, rules.returnsNothing(fn) ? call : `return ${call}`);
  return [...defining, replacing(body, inNewlinesOf(fn, `{\n    ${statement}\n}`))];
};

function whyBodyCannotMove(fn: ParsedFunction, rules: MoveBodyRules): string | undefined {
  const fixed = rules.isPlainMethod?.(fn) ? undefined : whyInterfaceIsFixed(fn);
  if (fixed) return fixed;
  if (isVariadic(fn)) return 'variadic';
  if (fn.mentions(KNOWS_ITS_NAME) || fn.mentions(KNOWS_ITS_PLACE)) return 'uses-its-own-name';
  if (rules.isGeneric?.(fn) || /\b(auto|constexpr)\b/.test(fn.head)) return 'generic';
  if (fn.node.childForFieldName('type')?.type === 'macro_type_specifier') return 'defined-by-macro';
  return undefined;
}

function whyParametersCannotBePassed(fn: ParsedFunction): string | undefined {
  const hasUnusualHead = /[=#{]/.test(fn.head.replaceAll('interface{}', ''));
  if (hasUnusualHead || !fn.parameters.every(hasTypeAndName)) return 'unusual-parameters';
  return fn.rules.copiesArguments?.(fn) ? 'copies-objects' : undefined;
}

function hasTypeAndName(parameter: Node): boolean {
  const names = namesOf(parameter);
  return parameter.type !== 'identifier' && names.length > 0 && names.every(({ text }) => text !== '_');
}
