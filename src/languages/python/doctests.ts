import { fieldText } from '../import-rules.js';
import { edited, type TextEdit } from '../syntax/edits.js';
import { childrenOf } from '../syntax/nodes.js';
import { findNodes, type Node, type Syntax } from '../syntax/parser.js';
import { uniqueName } from '../test-items.js';

/** An empty text stands where a docstring would go. */
interface Docstring extends TextEdit {
  /** What stands between a new docstring and the statement after it. */
  separator: string;
}

const DEFINITIONS = ['function_definition', 'class_definition'];
/** From a prompt to the next empty line. */
const EXAMPLE = />>>.*(\r?\n[ \t]*\S.*)*/g;

/** Gives each definition the docstring that it has in `source`, where their examples differ. Prose alone is no test. */
export function replaceDoctests(syntax: Syntax, code: string, source: string): string {
  const wanted = findDocstrings(syntax, source);
  const edits = [...findDocstrings(syntax, code)].flatMap(([key, present]) => {
    const original = wanted.get(key)?.text ?? '';
    if (examplesIn(present.text) === examplesIn(original)) return [];
    if (original === '') return { ...present, text: withoutPrompts(present.text) };
    return { ...present, text: present.text === '' ? original + present.separator : original };
  });
  return edited(code, edits);
}

function examplesIn(docstring: string): string {
  const examples = docstring.replace(/\s*['"]+$/, '').match(EXAMPLE) ?? [];
  return examples.join('\n');
}

/** The docstring stays, since it may be all that a body has. */
function withoutPrompts(docstring: string): string {
  return docstring.replaceAll('>>>', '   ');
}

function findDocstrings(syntax: Syntax, text: string): Map<string, Docstring> {
  const found = new Map<string, Docstring>();
  syntax.read(text, (root) => {
    for (const owner of [root, ...findNodes(root, DEFINITIONS)]) {
      const [first] = childrenOf(owner.childForFieldName('body') ?? owner);
      if (first) found.set(uniqueName(qualifiedName(owner), found), docstringAt(first, text));
    }
  });
  return found;
}

function docstringAt(statement: Node, text: string): Docstring {
  const start = statement.startIndex;
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const separator = indent.trim() === '' ? `\n${indent}` : '; ';
  const isDocstring = statement.type === 'expression_statement' && /string$/.test(statement.firstChild?.type ?? '');
  const end = isDocstring ? statement.endIndex : start;
  return { start, end, text: text.slice(start, end), separator };
}

function qualifiedName(node: Node | null): string {
  if (!node) return '';
  const own = DEFINITIONS.includes(node.type) ? `.${fieldText(node, 'name')}` : '';
  return qualifiedName(node.parent) + own;
}
