import type { Token } from '../syntax/lexer.js';
import { findNodes, type Node } from '../syntax/parser.js';

export function findLiterals(root: Node): Token[] {
  const tokensOf = (kind: Token['kind'], type: string): Token[] =>
    findNodes(root, [type])
      // TypeScript's keyword `string` has the same type.
      .filter(({ isNamed }) => isNamed)
      .map(({ text, startIndex }) => ({ kind, text, start: startIndex }));
  return [
    ...tokensOf('comment', 'comment'),
    ...tokensOf('regex', 'regex'),
    ...tokensOf('string', 'string'),
    ...tokensOf('string', 'jsx_text'),
    ...findNodes(root, ['template_string']).flatMap(textsOfTemplate),
  ];
}

/** What stands before, between and after its substitutions, each with one mark on either side as its quotes. */
function textsOfTemplate(template: Node): Token[] {
  const { text, startIndex, endIndex } = template;
  const substitutions = template.children.filter((child) => child?.type === 'template_substitution') as Node[];
  const starts = [startIndex, ...substitutions.map((one) => one.endIndex - 1)];
  const ends = [...substitutions.map((one) => one.startIndex + 1), endIndex];
  return starts.map((start, index) => {
    const end = ends[index] as number;
    const content = text.slice(start - startIndex + 1, end - startIndex - 1);
    return { kind: 'string', text: `\`${content}\``, start };
  });
}
