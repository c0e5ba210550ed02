import { type ChallengeRules, fieldText, type RewriteContext, surround } from '../challenge-rules.js';
import { insertion, type TextEdit } from '../syntax/edits.js';
import { childrenOf, isInside } from '../syntax/nodes.js';
import { findNodes, type Node } from '../syntax/parser.js';
import { programHelper } from './challenge-helper.js';

const REPORTS_A_CONDITION = /^(\w+_)?(check|ok|assert|expect|test|verify|report)$/i;
const DEFINES_A_TEST = /^(TEST(_[FP])?|START_TEST)$/;
const EXIT = /^(std::)?_?[eE]xit$/;
/** By the assertions that a test uses, one of the same framework that is false. */
const FALSE_ASSERTIONS: readonly [RegExp, (marker: string) => string][] = [
  [/\bTEST_ASSERT\w*\(/, (marker) => `TEST_ASSERT_MESSAGE(0, ${marker});`],
  [/\bck_assert\w*\(/, (marker) => `ck_assert_msg(0, ${marker});`],
  [/\b(EXPECT|ASSERT)_(EQ|NE|TRUE|FALSE|STREQ|THROW)\(/, (marker) => `EXPECT_TRUE(false) << ${marker};`],
  [/\bassert_(true|false|null|non_null|\w+_equal)\(/, () => 'assert_true(0);'],
];

export const C_CHALLENGES: ChallengeRules = {
  stringTypes: ['string_literal'],
  rewrite(root, context) {
    if (context.ending === 'passes') return [];
    const functions = findNodes(root, ['function_definition']);
    const tests = [...negateConditions(root, context), ...functions.flatMap((node) => failTest(node, context))];
    const main = functions.find((node) => nameOf(node) === 'main')?.childForFieldName('body');
    return tests.length === 0 && main && context.failsAsProgram ? failProgram(root, main, context) : tests;
  },
};

function nameOf(definition: Node): string {
  const declarator = definition.childForFieldName('declarator');
  return declarator ? fieldText(declarator, 'declarator') : '';
}

/** In `check(condition, "title")`. A title that stands in two places may be reported from the other one. */
function negateConditions(root: Node, { isTitle }: RewriteContext): TextEdit[] {
  const source = root.text;
  return findNodes(root, ['call_expression']).flatMap((call) => {
    const given = childrenOf(call.childForFieldName('arguments'));
    if (given.length !== 2 || !REPORTS_A_CONDITION.test(fieldText(call, 'function'))) return [];
    const title = given.find(({ type, text }) => type === 'string_literal' && isTitle(text.slice(1, -1)));
    const condition = given.find(({ type }) => type !== 'string_literal');
    if (!title || !condition || source.indexOf(title.text) !== source.lastIndexOf(title.text)) return [];
    return surround(condition, '!(', ')');
  });
}

/** At its start, since these frameworks leave a test by a jump. */
function failTest(definition: Node, { isTitle, failure }: RewriteContext): TextEdit[] {
  const name = nameOf(definition);
  const body = definition.childForFieldName('body');
  const isRun = new RegExp(`\\b(RUN_TEST|cmocka_unit_test\\w*)\\(${name.replace(/\W/g, '')}\\b`);
  if (!body || name === '') return [];
  if (!DEFINES_A_TEST.test(name) && !isTitle(name) && !isRun.test(definition.tree.rootNode.text)) return [];
  const assertion = FALSE_ASSERTIONS.find(([uses]) => uses.test(body.text))?.[1];
  const [nonce, site] = failure(fieldText(definition, 'declarator'));
  // After the declarations, which old C wants first.
  const first = childrenOf(body).find(({ type }) => type !== 'declaration');
  return assertion && first ? [insertion(first.startIndex, `${assertion(`"${nonce}" "${site}"`)} `)] : [];
}

/** A program fails where it would have ended well: where `main` returns, or at an exit of its own. */
function failProgram(root: Node, main: Node, context: RewriteContext): TextEdit[] {
  const { name, ending } = context;
  // Its children would fail too.
  if (/\bfork\(/.test(root.text)) return [];
  const returns = findNodes(main, ['return_statement']).filter(
    (node) => !isInside(node, /^(lambda_expression|function_definition)$/, main),
  );
  const exits = findNodes(root, ['call_expression'])
    .filter((call) => EXIT.test(fieldText(call, 'function')))
    .flatMap((call) => call.childForFieldName('arguments') ?? []);
  const statuses = [...returns, ...exits].flatMap((node) => childrenOf(node).slice(0, 1));
  return [
    insertion(0, `__attribute__((unused)) static int ${name}(int);\n#line 1\n`),
    ...(ending === 'fails-at-once' ? [insertion(main.startIndex + 1, `return ${name}(0);`)] : []),
    ...statuses.flatMap((status) => surround(status, `${name}((`, '))')),
    insertion(main.endIndex - 1, `return ${name}(0);`),
    insertion(root.endIndex, programHelper(context)),
  ];
}
