import { fieldText } from '../import-rules.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';

const DECLARES = /^(test|it|describe|suite|tape?)(\.\w+)*(\(|$)/;
const ASKS_THE_RUNNER = /import\.meta\.(vitest|jest)|NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST/;
const ASKS_HOW_IT_STARTED = /require\.main|module\.parent|import\.meta\.(main|url|filename)|process\.(argv|env)|typeof/;
const RUNNER = /^['"](node:test|vitest|tape?|ava|uvu|@jest\/globals)['"]$/;
const ASSERTS = /\b(assert|expect)\b/;

/** The statements of a file that exist for its tests: blocks that only a test run enters, and tests beside the code. */
export function findTestStatements(root: Node): Node[] {
  return childrenOf(root).filter((statement) => isTestBlock(statement) || isTest(statement, root));
}

/** As in `if (import.meta.vitest) {…}`, or `if (require.main === module) {…}` around tests. */
export function isTestBlock(node: Node): boolean {
  if (node.type !== 'if_statement' || node.parent?.type !== 'program' || node.childForFieldName('alternative'))
    return false;
  const condition = fieldText(node, 'condition');
  if (!ASKS_THE_RUNNER.test(condition) && !ASKS_HOW_IT_STARTED.test(condition)) return false;
  // The program's own code may stand under such a condition too, so the block must hold a test.
  return findNodes(node, ['call_expression']).some(declaresATest) || loadsARunner(node);
}

/** A program may have a `test` function of its own, so the file must also load a runner, or assert. */
function isTest(statement: Node, root: Node): boolean {
  if (statement.type !== 'expression_statement') return false;
  const call = statement.firstNamedChild;
  return call !== null && declaresATest(call) && (ASSERTS.test(call.text) || loadsARunner(root));
}

function declaresATest(call: Node): boolean {
  if (call.type !== 'call_expression' || !DECLARES.test(fieldText(call, 'function'))) return false;
  return childrenOf(call.childForFieldName('arguments')).some(({ type }) => type.includes('function'));
}

function loadsARunner(node: Node): boolean {
  const isImported = ({ parent }: Node): boolean =>
    parent?.type === 'import_statement' || /^(require|import)\(/.test(parent?.parent?.text ?? '');
  return findNodes(node, ['string']).some((literal) => RUNNER.test(literal.text) && isImported(literal));
}
