import { fieldText } from '../import-rules.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';

const RUNS_TESTS = /^[^\n:]*(\b(unittest|doctest|pytest)\b|(?<![.\w])_?tests?(_\w+)?\()/;
const PREPARES_OR_EXITS = /^(import |from |print\(|(if .*:\s*)?((sys\.)?exit|raise SystemExit)\()/;
const NAMED_A_RUNNER = /^(_?(run_?|self_?)?tests?|load_tests|test_suite|suite)$/;

/** The statements of a module that exist for its tests: their classes, their functions and what starts them. */
export function findTestStatements(root: Node): Node[] {
  return childrenOf(root).filter((statement) => {
    const definition = definitionIn(statement);
    if (definition.type === 'class_definition') return isTestClass(definition);
    if (definition.type === 'function_definition') return isTestFunction(statement, root);
    return startsTests(statement);
  });
}

/** Without its decorators. */
export function definitionIn(statement: Node): Node {
  return statement.childForFieldName('definition') ?? statement;
}

/** A function such as `def test():` in a package, or the block that runs a module's tests when it is started. */
export function startsTests(node: Node): boolean {
  if (node.type === 'function_definition') return NAMED_A_RUNNER.test(fieldText(node, 'name'));
  if (node.type !== 'if_statement' || !fieldText(node, 'condition').includes('__main__')) return false;
  // A block that also starts the program is the program's.
  const statements = childrenOf(node.childForFieldName('consequence')).map(({ text }) => text);
  const others = statements.filter((text) => !RUNS_TESTS.test(text));
  return others.length < statements.length && others.every((text) => PREPARES_OR_EXITS.test(text));
}

/** A base class that a library offers to its users' tests has no tests itself. */
function isTestClass(definition: Node): boolean {
  const methods = childrenOf(definition.childForFieldName('body')).map(definitionIn);
  const tests = methods.filter((method) => /^(test|runTest$)/.test(fieldText(method, 'name')));
  if (/Test/.test(fieldText(definition, 'superclasses'))) return tests.length > 0;
  return fieldText(definition, 'name').startsWith('Test') && tests.some(asserts);
}

/** A program may have a `test_connection(host)` of its own. That one returns something, or is called. */
function isTestFunction(statement: Node, root: Node): boolean {
  const definition = definitionIn(statement);
  const name = fieldText(definition, 'name');
  if (name === 'load_tests') return true;
  if (!name.startsWith('test') || !asserts(definition)) return false;
  const takesArguments = childrenOf(definition.childForFieldName('parameters')).length > 0;
  if (takesArguments && !/^import pytest/m.test(root.text)) return false;
  if (findNodes(definition, ['return_statement']).some((node) => node.namedChildCount > 0)) return false;
  const callers = childrenOf(root).filter((other) => other.id !== statement.id && other.text.includes(`${name}(`));
  return callers.every((caller) => caller.type === 'if_statement' || startsTests(caller));
}

function asserts(definition: Node): boolean {
  return /\b(assert|pytest\.)/.test(definition.text);
}
