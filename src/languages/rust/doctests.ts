import { edited, insertion, type TextEdit } from '../syntax/edits.js';
import type { Node, Syntax } from '../syntax/parser.js';
import { uniqueName } from '../test-items.js';
import { describeItem, nameOfAttribute } from './items.js';

/** The comments and attributes that document one item, or the module that they stand in. */
interface Documentation {
  pieces: TextEdit[];
  /** Where they would go. */
  place: number;
}

const LISTS = /^(source_file|declaration_list|field_declaration_list|enum_variant_list)$/;
/** A fenced block, or an indented one after an empty line. */
const EXAMPLE = /(```|~~~).*?(\1|$)|(?<=^|\n[ \t]*\r?\n)( {5}|\s?\t)[^\n]*(\n( {5}|\s?\t)[^\n]*)*/gs;

/** Gives each item the documentation that it has in `source`, where their examples differ. Prose alone is no test. */
export function replaceDoctests(syntax: Syntax, code: string, source: string): string {
  const wanted = findDocumentation(syntax, source);
  const edits = [...findDocumentation(syntax, code)].flatMap(([key, { pieces, place }]) => {
    const original = wanted.get(key)?.pieces ?? [];
    if (examplesIn(pieces) === examplesIn(original)) return [];
    const text = original.map((piece) => `${piece.text.trimEnd()}\n`).join('');
    return [insertion(pieces[0]?.start ?? place, text), ...pieces.map((piece) => ({ ...piece, text: '' }))];
  });
  return edited(code, edits);
}

function examplesIn(pieces: readonly TextEdit[]): string {
  const lines = pieces.flatMap(({ text }) => text.replace(/\r?\n$/, '').split('\n'));
  const prose = lines.map((line) => line.replace(/^(\/\/[/!]|\s*\*(?!\/))/, '')).join('\n');
  return (prose.match(EXAMPLE) ?? []).join('\n');
}

function findDocumentation(syntax: Syntax, text: string): Map<string, Documentation> {
  const found = new Map<string, Documentation>();
  const pieceOf = ({ startIndex: start, endIndex: end }: Node): TextEdit => ({
    start,
    end,
    text: text.slice(start, end),
  });
  const visit = (list: Node, scope: string): void => {
    const children = list.namedChildren.filter((child) => child !== null);
    const place = list.type === 'source_file' ? 0 : list.startIndex + 1;
    found.set(uniqueName(`${scope} !`, found), { pieces: children.filter(isInnerDoc).map(pieceOf), place });
    let before: Node[] = [];
    for (const child of children.filter((one) => one.type !== 'inner_attribute_item' && !isInnerDoc(one))) {
      if (child.type.endsWith('comment') || child.type === 'attribute_item') {
        before.push(child);
        continue;
      }
      const name = `${scope} > ${describeItem(child)}`;
      const pieces = before.filter(isOuterDoc).map(pieceOf);
      // Among several blocks for one type, only those that are documented count.
      if (child.type !== 'impl_item' || pieces.length > 0)
        found.set(uniqueName(name, found), { pieces, place: child.startIndex });
      before = [];
      const body = child.childForFieldName('body');
      if (body && LISTS.test(body.type)) visit(body, name);
    }
  };
  syntax.read(text, (root) => visit(root, ''));
  return found;
}

function isInnerDoc(node: Node): boolean {
  if (node.type === 'inner_attribute_item') return nameOfAttribute(node) === 'doc';
  return node.type.endsWith('comment') && /^\/[/*]!/.test(node.text);
}

function isOuterDoc(node: Node): boolean {
  return node.type === 'attribute_item'
    ? nameOfAttribute(node) === 'doc'
    : /^\/(\/\/(?!\/)|\*\*(?![*/]))/.test(node.text);
}
