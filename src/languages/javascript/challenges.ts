import { type ChallengeRules, fieldText, type RewriteContext, surround } from '../challenge-rules.js';
import { insertion, type TextEdit } from '../syntax/edits.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';
import { helperSource } from './challenge-helper.js';

const DECLARES_A_TEST = /^(\w+\.)?(test|it|specify)(\.(only|serial|concurrent|sequential))*(\.each[(`].*)?$/s;
const FUNCTION = /^(arrow_function|function_expression)$/;
const IMPORTS_ASSERT = /['"](node:)?assert(\/strict)?['"]/;
/** What tape and tap hand to a test. Whether it is theirs shows only at run time. */
const OF_A_REPORTER =
  /^(t|tt|st|tap|assert)\.(\w*(equals?|same|ok|match|throws?)|is|assert|true|false|pass|(if)?error)$/i;
const CHAIN_WORD = /^(to|be|not|deep)$/;
/** A project's test command may lint or type-check the tests first. */
const NO_CHECKS = '// @ts-nocheck\n/* eslint-disable */';

export const JAVASCRIPT_CHALLENGES: ChallengeRules = {
  stringTypes: ['string', 'template_string'],
  keepsTitles: true,
  rewrite(root, context) {
    const calls = findNodes(root, ['call_expression']);
    const tests = context.ending === 'passes' ? [] : calls.flatMap((call, index) => failTest(call, index, context));
    const names = findAssertNames(root);
    const guards = calls.flatMap((call, index) => guardCall(call, context.alarm(`${index}`)[1], names, context));
    const ending = tests.length > 0 ? tests : failProgram(root, calls, context);
    if (ending.length + guards.length === 0) return [];
    const top = findNodes(root, ['hash_bang_line'])[0];
    const header = top ? insertion(top.endIndex, `\n${NO_CHECKS}`) : insertion(0, NO_CHECKS);
    return [header, ...ending, ...guards, insertion(root.endIndex, helperSource(context))];
  },
};

function failTest(call: Node, index: number, { name, failure }: RewriteContext): TextEdit[] {
  if (!DECLARES_A_TEST.test(fieldText(call, 'function'))) return [];
  const given = childrenOf(call.childForFieldName('arguments'));
  const hasTitle = given.length > 1 && given[0]?.type.endsWith('string');
  const body = given.findLast(({ type }) => FUNCTION.test(type)) ?? (hasTitle ? given.at(-1) : undefined);
  if (!body || body.type === 'spread_element') return [];
  const hasTable = call.childForFieldName('function')?.type === 'call_expression';
  return surround(body, `${name}().test('${failure(`${index}`)[1]}', ${hasTable}, `, ')');
}

/** A script fails where it would have ended well: at an exit of its own, or when it has nothing left to do. */
function failProgram(root: Node, calls: readonly Node[], context: RewriteContext): TextEdit[] {
  const { ending, isNamed, failsAsProgram, name, failure } = context;
  if (ending === 'passes' || !isNamed || !failsAsProgram) return [];
  const exit = `${name}().exit('${failure('program')[1]}'`;
  if (ending === 'fails-at-once') {
    const first = childrenOf(root).find(({ type }) => type !== 'hash_bang_line');
    return [insertion(first?.startIndex ?? root.endIndex, `process.exit(${exit}));`)];
  }
  const exits = calls
    .filter((call) => /^(process\.)?exit$/.test(fieldText(call, 'function')))
    .flatMap((call) => call.childForFieldName('arguments') ?? [])
    .flatMap((list) => [insertion(list.startIndex + 1, `${exit}, `), insertion(list.endIndex, ')')]);
  return [...exits, insertion(root.endIndex, `\n;process.once('beforeExit', function () { ${exit}); });`)];
}

/** The names under which the file knows the assert module, or parts of it. */
function findAssertNames(root: Node): Set<string> {
  const bindings = findNodes(root, ['variable_declarator', 'import_statement']).flatMap((node) => {
    const source = node.childForFieldName('source') ?? node.childForFieldName('value');
    if (!source || FUNCTION.test(source.type) || !IMPORTS_ASSERT.test(source.text)) return [];
    return findNodes(node.childForFieldName('name') ?? node, ['identifier', 'shorthand_property_identifier_pattern']);
  });
  return new Set(['assert', ...bindings.map(({ text }) => text)]);
}

function guardCall(call: Node, site: string, names: ReadonlySet<string>, { name }: RewriteContext): TextEdit[] {
  const callee = call.childForFieldName('function');
  if (!callee || call.childForFieldName('arguments')?.type !== 'arguments') return [];
  const replace = (text: string): TextEdit[] => [{ start: callee.startIndex, end: callee.endIndex, text }];
  if (callee.text === 'expect') {
    const words = chainAfter(call);
    return words ? replace(`${name}().expectation('${site}', expect, ${JSON.stringify(words)})`) : [];
  }
  if (names.has(callee.text))
    return replace(`${name}().assertion('${site}', true, null, '${callee.text}', ${callee.text})`);
  const owner = fieldText(callee, 'object');
  const throws = names.has(owner.replace(/^(t|chai)\.|\.strict$/g, '')) && !isParameter(owner, call);
  if (callee.type !== 'member_expression' || !(throws || OF_A_REPORTER.test(callee.text))) return [];
  return replace(`${name}().assertion('${site}', ${throws}, ${owner}, '${fieldText(callee, 'property')}')`);
}

/** Some runners hand a test an `assert` that records a failure, and does not throw. */
function isParameter(name: string, use: Node): boolean {
  for (let above = use.parent; above; above = above.parent) {
    const parameters = fieldText(above, 'parameters') || fieldText(above, 'parameter');
    if (parameters.split(/\W+/).includes(name)) return true;
  }
  return false;
}

/** The words after `expect(…)` up to the matcher. Undefined when one of them may change what the matcher means. */
function chainAfter(call: Node): string[] | undefined {
  const words: string[] = [];
  for (let link = call.parent; link?.type === 'member_expression'; link = link.parent) {
    words.push(fieldText(link, 'property'));
  }
  return words.length > 0 && words.slice(0, -1).every((word) => CHAIN_WORD.test(word)) ? words : undefined;
}
