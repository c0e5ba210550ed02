import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { fieldText } from '../import-rules.js';
import type { InlineTests } from '../language-pack.js';
import { loadSyntax, type Node } from '../syntax/parser.js';
import { replaceTestStatements, withText } from '../test-items.js';
import { replaceDoctests } from './doctests.js';
import { definitionIn, findTestStatements, startsTests } from './test-statements.js';

const MAY_HOLD_TESTS = />>>|def (test|runTest|load_tests)|__main__/;

export const pythonInlineTests: InlineTests = {
  async combine(code, tests) {
    const [text, source] = [bytesAsText(code), bytesAsText(tests)];
    if (!MAY_HOLD_TESTS.test(text + source)) return code;
    const syntax = await loadSyntax('python');
    const withStatements = replaceTestStatements(syntax, text, source, {
      find: findTestStatements,
      describe,
      importedLibrary,
      startsTests,
    });
    return withText(code, replaceDoctests(syntax, withStatements, source));
  },
  moduleName: (path) => path.replace(/(\/__init__)?\.py$/, ''),
};

function describe(statement: Node): string {
  if (fieldText(statement, 'condition').includes('__main__')) return 'if __main__';
  return fieldText(definitionIn(statement), 'name');
}

function importedLibrary({ text }: Node): string | undefined {
  return /^(import|from) (unittest|doctest|pytest|hypothesis)\b[\w.]*/.exec(text)?.[0];
}
