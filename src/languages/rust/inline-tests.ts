import { bytesAsText } from '../../lib/diff/folder-tree.js';
import type { InlineTests } from '../language-pack.js';
import { edited } from '../syntax/edits.js';
import { loadSyntax, type Node, type Syntax } from '../syntax/parser.js';
import { replaceTestItems, type TestItem, uniqueName } from '../test-items.js';
import { replaceDoctests } from './doctests.js';
import { describeItem, isOnlyForTests, isTestItem, listItems } from './items.js';

/** A file, a module in it or an `impl` block, with the test items directly inside it. */
interface Scope {
  tests: TestItem[];
  /** Where a further item can go. */
  end: number;
}

const SCOPE_TYPES = ['mod_item', 'impl_item'];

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
    replaceTestItems(scope.tests, wanted.get(name)?.tests ?? [], scope.end),
  );
  return replaceDoctests(syntax, edited(code, edits), source);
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
      if (isTestItem({ item, attributes })) {
        scope.tests.push({ key, start, end: item.endIndex, text: text.slice(start, item.endIndex) });
      } else if (inner) visit(inner, `${name} > ${key}`, inner.endIndex - 1);
    }
  };
  syntax.read(text, (root) => visit(root, '', text.length));
  return scopes;
}
