import type { FileState } from '../lib/diff/changes.js';
import { edited, insertion, type TextEdit } from './syntax/edits.js';
import { childrenOf } from './syntax/nodes.js';
import { findNodes, type Node, type Syntax } from './syntax/parser.js';

/** A part of a source file that exists only for tests. */
export interface TestItem extends TextEdit {
  /** What it is in every version of the file, such as its kind and its name. */
  key: string;
}

/** Puts the wanted items for those that are there. Each keeps its place where it can; the others go to `end`. */
export function replaceTestItems(present: readonly TestItem[], wanted: readonly TestItem[], end: number): TextEdit[] {
  const unplaced = [...wanted];
  const edits = present.map((item) => {
    const index = unplaced.findIndex(({ key }) => key === item.key);
    const [replacement] = index < 0 ? [] : unplaced.splice(index, 1);
    return { ...item, text: replacement?.text ?? '' };
  });
  return [...edits, ...unplaced.map(({ text }) => insertion(end, `\n${text}\n`))];
}

/** Tells apart what has one name, as a type's `impl` blocks do, by order. */
export function uniqueName(name: string, taken: ReadonlyMap<string, unknown>): string {
  let count = 1;
  while (taken.has(`${name} #${count}`)) count++;
  return `${name} #${count}`;
}

/** As text of one character a byte, so that any encoding survives. */
export function withText(file: FileState, text: string): FileState {
  return { ...file, content: Buffer.from(text, 'latin1') };
}

/** How to find the tests among the statements at the top of a file. */
export interface TestStatements {
  find(root: Node): Node[];
  /** The same for a statement in every version of the file. */
  describe(statement: Node): string;
  /** The test library that a statement imports, if any. */
  importedLibrary(statement: Node): string | undefined;
  /** Whether it starts the tests, which must then stand before it. */
  startsTests?(statement: Node): boolean;
}

/** `source` decides what a statement is, if it has it: a test that was emptied no longer looks like one. */
export function replaceTestStatements(syntax: Syntax, code: string, source: string, rules: TestStatements): string {
  const list = (text: string) =>
    syntax.read(text, (root) => {
      const tests = findWithImports(root, rules);
      return childrenOf(root).map((statement) => ({
        key: rules.importedLibrary(statement) ?? rules.describe(statement),
        start: statement.startIndex,
        end: statement.endIndex,
        text: statement.text,
        isTest: tests.has(statement.id),
        isStart: rules.startsTests?.(statement),
      }));
    });
  const original = list(source);
  const wanted = original.filter(({ isTest }) => isTest);
  const wantedKeys = new Set(wanted.map(({ key }) => key));
  const codeKeys = new Set(original.filter(({ isTest }) => !isTest).map(({ key }) => key));
  const present = list(code).filter(({ key, isTest }) => {
    if (wantedKeys.has(key)) return isTest || !codeKeys.has(key);
    return isTest && !codeKeys.has(key);
  });
  const end = present.find(({ isStart }) => isStart)?.start ?? code.length;
  return edited(code, replaceTestItems(present, wanted, end));
}

/** The ids of the tests, and of the imports of test libraries that nothing else uses. */
function findWithImports(root: Node, rules: TestStatements): Set<number> {
  const tests = new Set(rules.find(root).map(({ id }) => id));
  if (tests.size === 0) return tests;
  const imports = childrenOf(root).filter((statement) => rules.importedLibrary(statement));
  const code = childrenOf(root).filter((statement) => !tests.has(statement.id) && !rules.importedLibrary(statement));
  const used = new Set(code.flatMap(namesIn));
  const isUsed = (name: string): boolean => name !== 'require' && used.has(name);
  for (const statement of imports) if (!namesIn(statement).some(isUsed)) tests.add(statement.id);
  return tests;
}

function namesIn(statement: Node): string[] {
  return findNodes(statement, ['identifier', 'shorthand_property_identifier_pattern']).map(({ text }) => text);
}
