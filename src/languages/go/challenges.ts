import { type ChallengeRules, fieldText, joined, type RewriteContext } from '../challenge-rules.js';
import { insertion, type TextEdit } from '../syntax/edits.js';
import { findNodes, type Node } from '../syntax/parser.js';

const TAKES_T = /^\((?<t>[A-Za-z]\w*) \*testing\.T\)$/;
const MAY_EXIT_WELL = /\bos\.Exit\((?![1-9]\d*\))/;

/** Go's assertions are the tests' own conditions, which no patch can replace. So only the endings change. */
export const GO_CHALLENGES: ChallengeRules = {
  stringTypes: ['interpreted_string_literal', 'raw_string_literal'],
  rewrite(root, context) {
    if (context.ending === 'passes') return [];
    return findNodes(root, ['function_declaration']).flatMap((node): TextEdit[] => {
      const body = node.childForFieldName('body');
      const statement = failTest(node, context) ?? failProgram(node, root, context);
      return body && statement ? [insertion(body.startIndex + 1, ` ${statement};`)] : [];
    });
  },
};

function failTest(node: Node, { ending, failure }: RewriteContext): string | undefined {
  const name = fieldText(node, 'name');
  const t = TAKES_T.exec(fieldText(node, 'parameters'))?.groups?.t;
  if (!name.startsWith('Test') || !t) return undefined;
  const marker = joined(failure(name));
  if (ending === 'fails-at-once') return `${t}.Fatal(${marker})`;
  return `defer func() { if !${t}.Failed() && !${t}.Skipped() { ${t}.Error(${marker}) } }()`;
}

function failProgram(node: Node, root: Node, context: RewriteContext): string | undefined {
  const { ending, isNamed, failsAsProgram, failure } = context;
  if (fieldText(node, 'name') !== 'main' || !isNamed || !failsAsProgram || MAY_EXIT_WELL.test(root.text))
    return undefined;
  return `${ending === 'fails-at-once' ? '' : 'defer '}panic(${joined(failure('program'))})`;
}
