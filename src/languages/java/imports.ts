import { posix } from 'node:path';
import { fieldText, type ImportRules, textsOf } from '../import-rules.js';
import { findNodes } from '../syntax/parser.js';

const TEST_ANNOTATION = /(^|\.)(Test|ParameterizedTest|RepeatedTest|TestFactory)$/;

export const javaImports: ImportRules = {
  findImports({ path, root }, project) {
    const { text } = root;
    const folder = posix.dirname(path);
    const classes = [...textsOf(root, ['identifier', 'type_identifier'])];
    const isVisible = (file: string): boolean => {
      if (posix.dirname(file) === folder) return true;
      // Maven keeps these from the main code, even where a name is the same.
      if (isAmongTests(file) && !isAmongTests(path)) return false;
      const declared = /^\s*package\s+([\w.]+)\s*;/m.exec(project.textOf(file))?.[1];
      return declared !== undefined && (text.includes(`${declared}.`) || text.includes(`package ${declared};`));
    };
    return classes
      .flatMap((name) => project.endingIn(`${name}.java`))
      .filter((file) => file !== path && isVisible(file));
  },
  holdsTests(root) {
    const annotations = findNodes(root, ['marker_annotation', 'annotation']);
    return annotations.some((annotation) => TEST_ANNOTATION.test(fieldText(annotation, 'name')));
  },
  testHint: /@[\w.]*Test/,
  testLibrary: /^import (static )?(org\.)?(junit|testng|assertj|hamcrest)\./m,
  sharesFolder: true,
};

function isAmongTests(path: string): boolean {
  return /(^|\/)src\/test\//.test(path);
}
