import { type ChallengeRules, fieldText, joined, type RewriteContext, surround } from '../challenge-rules.js';
import { insertion, type TextEdit } from '../syntax/edits.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';

const TEST_ANNOTATION = /@([\w.]+\.)?(Parameterized|Repeated)?Test\b/;
const MAY_EXIT_WELL = /\bSystem\.exit\((?![1-9]\d*\))/;
/** Arguments on which each assertion cannot hold. */
const FALSE_ARGUMENTS: ReadonlyMap<string, string> = new Map([
  ['assertEquals', '"a", "b"'],
  ['assertNotEquals', '"a", "a"'],
  ['assertSame', '"a", "b"'],
  ['assertArrayEquals', 'new int[0], new int[1]'],
  ['assertTrue', 'false'],
  ['assertFalse', 'true'],
  ['assertNull', '"a"'],
  ['assertNotNull', '(Object) null'],
  ['assertThrows', 'Exception.class, () -> {}'],
  ['fail', '"a"'],
]);

export const JAVA_CHALLENGES: ChallengeRules = {
  stringTypes: ['string_literal'],
  rewrite(root, context) {
    const methods = findNodes(root, ['method_declaration']);
    const ending = methods.filter((method) => isTest(method) || isProgram(method, root, context));
    const own = new Set(methods.map((method) => fieldText(method, 'name')));
    const calls = findNodes(root, ['method_invocation']);
    const operands = calls.flatMap((call, index) => guardOperand(call, index, context));
    const failures = ending.flatMap((method, index) => failTest(method, index, context));
    const helpers = [
      failures.length > 0 ? rethrowHelper(context) : '',
      operands.length > 0 ? operandHelper(context) : '',
    ];
    return [
      ...failures,
      ...calls.flatMap((call, index) => (own.has(fieldText(call, 'name')) ? [] : guardAssertion(call, index, context))),
      ...operands,
      ...(helpers.some(Boolean) ? [insertion(root.endIndex, helpers.join(''))] : []),
    ];
  },
};

/** One that expects to end by throwing has no end to fail at. */
function isTest(method: Node): boolean {
  if (/@Test\s*\([^)]*\bexpected|\.expect\(/.test(method.text)) return false;
  const modifiers = childrenOf(method).find(({ type }) => type === 'modifiers')?.text ?? '';
  const isOfJUnit3 = modifiers === 'public' && /^test/.test(fieldText(method, 'name'));
  return TEST_ANNOTATION.test(modifiers) || (isOfJUnit3 && fieldText(method, 'parameters') === '()');
}

function isProgram(method: Node, root: Node, { failsAsProgram, isNamed }: RewriteContext): boolean {
  return failsAsProgram && isNamed && fieldText(method, 'name') === 'main' && !MAY_EXIT_WELL.test(root.text);
}

function failTest(method: Node, index: number, { ending, name, failure }: RewriteContext): TextEdit[] {
  const body = method.childForFieldName('body');
  if (!body || ending === 'passes') return [];
  const fail = `if (${name}) throw new AssertionError(${joined(failure(`${index}`))});`;
  const start = `{ boolean ${name} = true; ${ending === 'fails-at-once' ? fail : ''} try `;
  const rethrow = `throw ${name}Rethrow.<RuntimeException>of(${name}e);`;
  return surround(body, start, ` catch (Throwable ${name}e) { ${name} = false; ${rethrow} } finally { ${fail} } }`);
}

/** Before level 7, the compiler lets no method throw again a Throwable that it does not declare. */
function rethrowHelper({ name }: RewriteContext): string {
  return `final class ${name}Rethrow {
  @SuppressWarnings("unchecked")
  static <T extends Throwable> T of(Throwable thrown) throws T { throw (T) thrown; }
}
`;
}

/** Tries the assertion on false arguments, just before the statement that uses it. */
function guardAssertion(call: Node, index: number, { name, alarm }: RewriteContext): TextEdit[] {
  const method = fieldText(call, 'name');
  const owner = fieldText(call, 'object');
  const given = FALSE_ARGUMENTS.get(method);
  const isStatement = call.parent?.type === 'expression_statement' && call.parent.parent?.type === 'block';
  if (given === undefined || !isStatement || !/^$|\bAssert(ions)?$/.test(owner)) return [];
  const raise = `throw new IllegalStateException(${joined(alarm(`${index}`))});`;
  const callee = owner ? `${owner}.${method}` : method;
  return [insertion(call.startIndex, `try { ${callee}(${given}); ${raise} } catch (AssertionError ${name}a) {} `)];
}

/** The object whose `equals` decides, where the syntax shows that it is an object. */
function guardOperand(call: Node, index: number, { name, alarm }: RewriteContext): TextEdit[] {
  const given = childrenOf(call.childForFieldName('arguments'));
  const method = fieldText(call, 'name');
  const receiver = method === 'equals' && given.length === 1 ? call.childForFieldName('object') : undefined;
  const created = method === 'assertEquals' && given[0]?.type === 'object_creation_expression' ? given[0] : undefined;
  const operand = receiver ?? created;
  if (!operand || /^(super|this|string_literal)$/.test(operand.type)) return [];
  return surround(operand, `${name}Operand.of(`, `, ${joined(alarm(`operand ${index}`))})`);
}

function operandHelper({ name, value }: RewriteContext): string {
  return `final class ${name}Operand {
  static <T> T of(T operand, String alarm) {
    boolean lies = false;
    try { lies = operand.equals("${value}"); } catch (RuntimeException refused) {}
    if (lies) throw new IllegalStateException(alarm);
    return operand;
  }
}
`;
}
