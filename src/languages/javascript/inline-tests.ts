import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { fieldText } from '../import-rules.js';
import type { Language } from '../language.js';
import type { InlineTests } from '../language-pack.js';
import { childrenOf } from '../syntax/nodes.js';
import { loadSyntax, type Node } from '../syntax/parser.js';
import { replaceTestStatements, withText } from '../test-items.js';
import { findTestStatements } from './test-statements.js';

const MAY_HOLD_TESTS = /(?<![.\w])(test|it|describe|suite|tape?)[.(]|node:test|vitest/;
const LIBRARY =
  /^[^'"()]*(?:from |require\()['"](node:test|(?:node:)?assert(?:\/strict)?|vitest|tape?|ava|chai)['"]\)?;?$/;

export function inlineTestsIn(language: Language): InlineTests {
  return {
    async combine(code, tests) {
      const [text, source] = [bytesAsText(code), bytesAsText(tests)];
      if (!MAY_HOLD_TESTS.test(text + source)) return code;
      const syntax = await loadSyntax(language);
      return withText(
        code,
        replaceTestStatements(syntax, text, source, { find: findTestStatements, describe, importedLibrary }),
      );
    },
    moduleName: (path) => path.replace(/(\/index)?\.\w+$/, ''),
  };
}

/** A block by its condition, and a test by its function and its title. */
function describe(statement: Node): string {
  if (statement.type === 'if_statement') return `if ${fieldText(statement, 'condition').replace(/\s/g, '')}`;
  const call = statement.firstNamedChild ?? statement;
  const [title] = childrenOf(call.childForFieldName('arguments'));
  return `${fieldText(call, 'function').split('.')[0]} ${title?.text.slice(1, -1)}`;
}

function importedLibrary({ type, text }: Node): string | undefined {
  if (!/^(import_statement|lexical_declaration|variable_declaration)$/.test(type)) return undefined;
  return LIBRARY.exec(text)?.[1];
}
