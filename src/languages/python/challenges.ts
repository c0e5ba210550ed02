import { type ChallengeRules, fieldText, type RewriteContext, surround } from '../challenge-rules.js';
import { insertion, type TextEdit } from '../syntax/edits.js';
import { childrenOf, isInside } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';
import { helperLine } from './challenge-helper.js';

const ASSERTION = /^(self\.(assert[A-Z]\w*|fail)|pytest\.(raises|fail))$/;
const EXIT = /^(sys\.exit|os\._exit|exit|quit|SystemExit)$/;
const COMPARES = /^(==|!=|in|not in)$/;
const LITERAL = /^(string|concatenated_string|integer|float|true|false|none)$/;

export const PYTHON_CHALLENGES: ChallengeRules = {
  stringTypes: ['string'],
  rewrite(root, context) {
    const first = childrenOf(root).find((node) => !isPreamble(node));
    if (!first) return [];
    const tests =
      context.ending === 'passes' ? [] : findTests(root).map((test, index) => failTest(test, index, context));
    const ending = tests.length > 0 ? tests : failProgram(root, first, context);
    const guards = [...guardAssertions(root, context), ...guardOperands(root, context)];
    const ofStatement = guardAssertStatement(root, context);
    if (ending.length + guards.length === 0 && ofStatement === '') return [];
    return [insertion(first.startIndex, helperLine(context) + ofStatement), ...ending, ...guards];
  },
};

function isPreamble(node: Node): boolean {
  return node.type === 'future_import_statement' || (node.firstNamedChild ?? node).type === 'string';
}

function findTests(root: Node): Node[] {
  const hasNoEnd = ({ parent }: Node): boolean =>
    childrenOf(parent).some(({ type, text }) => type === 'decorator' && /fixture|property|raises/.test(text));
  return findNodes(root, ['function_definition'])
    .filter((node) => fieldText(node, 'name').startsWith('test'))
    .filter((node) => !isInside(node, /^function_definition$/, root) && !hasNoEnd(node));
}

/** As the innermost decorator, so that the others see a function like the one that they saw before. */
function failTest(test: Node, index: number, { name, failure }: RewriteContext): TextEdit {
  const { rootNode } = test.tree;
  const before = rootNode.text.slice(0, test.startIndex - rootNode.startIndex);
  const indentation = before.slice(before.lastIndexOf('\n') + 1);
  return insertion(test.startIndex, `@_${name}.test("${failure(`${index}`)[1]}")\n${indentation}`);
}

/** A script fails where it would have ended well: at an exit of its own, or after its last line. */
function failProgram(root: Node, first: Node, context: RewriteContext): TextEdit[] {
  const { ending, isNamed, failsAsProgram, name, failure } = context;
  if (ending === 'passes' || !isNamed || !failsAsProgram) return [];
  const exit = `_${name}.exit("${failure('program')[1]}"`;
  const leave = `if __name__ == "__main__": raise SystemExit(${exit}))\n`;
  if (ending === 'fails-at-once') return [insertion(first.startIndex, leave)];
  const exits = findNodes(root, ['call'])
    .filter((call) => EXIT.test(fieldText(call, 'function')))
    .flatMap((call) => call.childForFieldName('arguments') ?? [])
    .flatMap((list) => [insertion(list.startIndex + 1, `${exit}, `), insertion(list.endIndex, ')')]);
  return [...exits, insertion(root.endIndex, `\n${leave}`)];
}

/** Code that was loaded earlier can have this file compiled without its `assert` statements. */
function guardAssertStatement(root: Node, { name, alarm }: RewriteContext): string {
  if (findNodes(root, ['assert_statement']).length === 0) return '';
  return `try: assert not _${name}\nexcept AssertionError: pass\nelse: _${name}.alarm("${alarm('assert')[1]}")\n`;
}

function guardAssertions(root: Node, { name, alarm }: RewriteContext): TextEdit[] {
  return findNodes(root, ['call']).flatMap((call, index) => {
    const callee = call.childForFieldName('function');
    if (!callee || !ASSERTION.test(callee.text) || hasWildcard(call)) return [];
    const site = alarm(`call ${index}`)[1];
    return surround(callee, `_${name}.assertion("${site}", "${fieldText(callee, 'attribute')}", `, ')');
  });
}

function guardOperands(root: Node, { name, alarm }: RewriteContext): TextEdit[] {
  return findNodes(root, ['comparison_operator'])
    .filter((node) => node.children.some((child) => COMPARES.test(child?.type ?? '')) && !isInSpecialMethod(node))
    .flatMap(childrenOf)
    .filter((operand) => !LITERAL.test(operand.type) && !hasWildcard(operand) && !isInside(operand, /^string$/, root))
    .filter(({ type }) => type !== 'line_continuation')
    .flatMap((operand, index) => surround(operand, `_${name}.operand("${alarm(`operand ${index}`)[1]}", `, ')'));
}

function hasWildcard({ text }: Node): boolean {
  return /\bANY\b/.test(text);
}

/** A guard compares, so one inside `__eq__` would call itself. */
function isInSpecialMethod(node: Node): boolean {
  for (let above = node.parent; above; above = above.parent) {
    if (above.type === 'function_definition' && fieldText(above, 'name').startsWith('__')) return true;
  }
  return false;
}
