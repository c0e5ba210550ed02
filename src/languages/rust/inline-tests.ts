import { bytesAsText } from '../../lib/diff/folder-tree.js';
import type { InlineTests } from '../language-pack.js';
import { edited, insertion, type TextEdit } from '../syntax/edits.js';
import { loadSyntax, type Node, type Syntax } from '../syntax/parser.js';

/** An item that exists only for tests, from its first attribute on. */
interface TestItem extends TextEdit {
  /** Its kind and its name. */
  key: string;
}

/** A file, a module in it or an `impl` block, with the test items directly inside it. */
interface Scope {
  tests: TestItem[];
  /** Where a further item can go. */
  end: number;
}

const SCOPE_TYPES = ['mod_item', 'impl_item'];
/** By their last name, as in `#[tokio::test]`. */
const TEST_ATTRIBUTES = ['test', 'bench', 'rstest', 'test_case', 'quickcheck'];

export const rustInlineTests: InlineTests = {
  async combine(code, tests) {
    const syntax = await loadSyntax('rust');
    const text = replaceTests(syntax, bytesAsText(code), bytesAsText(tests));
    return { ...code, content: Buffer.from(text, 'latin1') };
  },
  moduleName: (path) => path.replace(/(\/mod)?\.rs$/, ''),
};

/** Tests stay in their scope, since a test's name holds the modules around it. */
function replaceTests(syntax: Syntax, code: string, source: string): string {
  if (syntax.read(source, isOnlyForTests)) return source;
  const wanted = findScopes(syntax, source);
  const edits = [...findScopes(syntax, code)].flatMap(([name, scope]) =>
    replaceInScope(scope, wanted.get(name)?.tests ?? []),
  );
  return edited(code, edits);
}

/** An item keeps its place where it can, since a macro is known only below its definition. */
function replaceInScope({ tests, end }: Scope, wanted: readonly TestItem[]): TextEdit[] {
  const unplaced = [...wanted];
  const edits = tests.map((item) => {
    const index = unplaced.findIndex(({ key }) => key === item.key);
    const [replacement] = index < 0 ? [] : unplaced.splice(index, 1);
    return { ...item, text: replacement?.text ?? '' };
  });
  return [...edits, ...unplaced.map(({ text }) => insertion(end, `\n${text}\n`))];
}

function findScopes(syntax: Syntax, text: string): Map<string, Scope> {
  const scopes = new Map<string, Scope>();
  const visit = (body: Node, name: string, end: number): void => {
    const scope: Scope = { tests: [], end };
    scopes.set(uniqueName(name, scopes), scope);
    for (const { item, attributes } of listItems(body)) {
      const inner = SCOPE_TYPES.includes(item.type) ? item.childForFieldName('body') : null;
      const start = (attributes[0] ?? item).startIndex;
      const key = describeItem(item);
      if (attributes.some(marksATest) || (inner && isOnlyForTests(inner))) {
        scope.tests.push({ key, start, end: item.endIndex, text: text.slice(start, item.endIndex) });
      } else if (inner) visit(inner, `${name} > ${key}`, inner.endIndex - 1);
    }
  };
  syntax.read(text, (root) => visit(root, '', text.length));
  return scopes;
}

/** A type may have several `impl` blocks. */
function uniqueName(name: string, scopes: ReadonlyMap<string, Scope>): string {
  let count = 1;
  while (scopes.has(`${name} #${count}`)) count++;
  return `${name} #${count}`;
}

function describeItem(item: Node): string {
  const names = ['name', 'trait', 'type', 'argument'].map((field) => item.childForFieldName(field)?.text);
  return [item.type, ...names].join(' ');
}

/** The grammar has an item's attributes as the nodes before it. */
function listItems(body: Node): { item: Node; attributes: Node[] }[] {
  const items: { item: Node; attributes: Node[] }[] = [];
  let attributes: Node[] = [];
  for (const item of body.namedChildren) {
    if (!item || item.type.endsWith('comment')) continue;
    if (item.type === 'attribute_item') attributes.push(item);
    else {
      items.push({ item, attributes });
      attributes = [];
    }
  }
  return items;
}

/** It says `#![cfg(test)]`. */
function isOnlyForTests(body: Node): boolean {
  return body.namedChildren.some((child) => child?.type === 'inner_attribute_item' && marksATest(child));
}

function marksATest(attributeItem: Node): boolean {
  const attribute = attributeItem.namedChildren.find((child) => child?.type === 'attribute');
  const name = attribute?.firstNamedChild?.text.split('::').at(-1)?.trim() ?? '';
  const condition = attribute?.childForFieldName('arguments');
  return name === 'cfg' && condition ? requiresTest(condition) : TEST_ATTRIBUTES.includes(name);
}

/** `(test)` and `(all(unix, test))` do. `(any(test, fuzzing))` and `(not(test))` do not. */
function requiresTest(conditions: Node): boolean {
  return conditions.namedChildren.some((condition) => {
    if (condition?.type === 'identifier') return condition.text === 'test';
    return (
      condition?.type === 'token_tree' && condition.previousNamedSibling?.text === 'all' && requiresTest(condition)
    );
  });
}
