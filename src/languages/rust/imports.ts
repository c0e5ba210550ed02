import { posix } from 'node:path';
import { fieldText, type ImportedProject, type ImportRules, type ParsedFile, unquoted } from '../import-rules.js';
import { findNodes, type Node } from '../syntax/parser.js';
import {
  attributeIn,
  type Item,
  isOnlyForTests,
  isTestFunction,
  isTestItem,
  listItems,
  nameOfAttribute,
} from './items.js';

const INCLUDES = /\binclude(?:_str|_bytes)?!\s*\(\s*"([^"]+)"/g;

interface Part {
  path: string;
  isForTests: boolean;
}

export const rustImports: ImportRules = {
  findImports: (file, project) => findParts(file, project, false),
  findTestParts: (file, project) => findParts(file, project, true),
  holdsTests: (root) => isOnlyForTests(root) || listItems(root).some(isTestFunction),
  testHint: /\bmod\s+\w+\s*;|\bdoc\s*=\s*include_str!/,
};

function findParts({ path, root }: ParsedFile, project: ImportedProject, forTests: boolean): string[] {
  const beside = posix.dirname(path);
  const own = path.replace(/\.rs$/, '');
  // A crate's root may have any name, and has its modules beside it.
  const folders = /\/(mod|lib|main)$/.test(own) ? [beside] : [own, beside];
  const visit = (body: Node, inner: string, isInTests: boolean): Part[] =>
    listItems(body).flatMap((entry) => {
      const { item } = entry;
      const isForTests = isInTests || isTestItem(entry);
      const parts = findDocumentation(entry, beside, project);
      if (item.type === 'inner_attribute_item') return parts;
      const module = posix.join(inner, fieldText(item, 'name').replace('r#', ''));
      const nested = item.type === 'mod_item' ? item.childForFieldName('body') : null;
      if (nested) return [...parts, ...visit(nested, module, isForTests)];
      const files = item.type === 'mod_item' ? locateModule(entry, module, folders, project) : included(item, beside);
      return [...parts, ...files.map((file) => ({ path: file, isForTests }))];
    });
  const parts = visit(root, '.', isOnlyForTests(root)).filter((part) => project.has(part.path));
  return parts.filter(({ isForTests }) => isForTests === forTests).map((part) => part.path);
}

function locateModule({ attributes }: Item, module: string, folders: string[], project: ImportedProject): string[] {
  const attribute = attributes.find((one) => nameOfAttribute(one) === 'path');
  const named = attribute && attributeIn(attribute)?.childForFieldName('value')?.text;
  const files = named ? [posix.join(module, '..', unquoted(named))] : [`${module}.rs`, `${module}/mod.rs`];
  const places = folders.flatMap((folder) => files.map((file) => posix.join(folder, file)));
  return places.filter(project.has).slice(0, 1);
}

/** The examples in a text that `#[doc = include_str!(…)]` names are run as tests. */
function findDocumentation({ item, attributes }: Item, folder: string, project: ImportedProject): Part[] {
  const documents = [item, ...attributes].filter((node) => nameOfAttribute(node) === 'doc');
  const files = documents.flatMap((node) => included(node, folder));
  return files.filter((path) => project.textOf(path).includes('```')).map((path) => ({ path, isForTests: true }));
}

function included(node: Node, folder: string): string[] {
  const calls = findNodes(node, ['macro_invocation']).flatMap(({ text }) => [...text.matchAll(INCLUDES)]);
  return calls.map(([, file = '']) => posix.join(folder, file));
}
