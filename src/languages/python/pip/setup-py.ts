import { groupBy } from '../../../lib/groups.js';
import type { Use } from '../../additions.js';
import { childrenOf, isInside } from '../../syntax/nodes.js';
import { findNodes, loadSyntax, type Node } from '../../syntax/parser.js';
import { type Declaration, declare, useOfExtra } from './requirement.js';
import { type Include, logicalLines } from './requirements-file.js';

/** A value that the script gives to a variable, an argument or a key. */
interface Binding {
  name: string;
  value: Node;
}

interface Script {
  root: Node;
  bindings: Map<string, Binding[]>;
  include: Include;
}

const CONDITIONAL = /^(if_statement|conditional_expression|except_clause)$/;
const COLLECTIONS = ['list', 'tuple', 'set', 'parenthesized_expression', 'binary_operator', 'list_splat'];
const ADDING_METHODS = ['append', 'extend', 'insert', 'update'];
const REQUIREMENTS_FILE = /\.(txt|in|pip)$/;

/** setup.py is a program and is never run. Its lists are followed through variables, sums and the files that it names. */
export async function setupPyDeclarations(text: string, include: Include): Promise<Declaration[]> {
  return (await loadSyntax('python')).read(text, (root) => {
    const script = { root, include, bindings: groupBy(findBindings(root), ({ name }) => name) };
    const read = (name: string, use: Use, group?: string): Declaration[] =>
      valuesOf(name, script).flatMap((value) => declaredBy(value, script, use, group));
    return [
      ...read('install_requires', 'required'),
      ...read('tests_require', 'development', 'tests'),
      ...extras(script),
    ];
  });
}

/** The plain strings that the script gives to an argument. */
export async function setupPyStrings(text: string, name: string): Promise<string[]> {
  return (await loadSyntax('python')).read(text, (root) => {
    const script = { root, include: () => [], bindings: groupBy(findBindings(root), (binding) => binding.name) };
    const leaves = valuesOf(name, script).flatMap((value) => leavesOf(value, script, new Set()));
    return leaves.filter(({ type }) => type === 'string').map(contentOf);
  });
}

function extras(script: Script): Declaration[] {
  const tables = valuesOf('extras_require', script).flatMap((value) => leavesOf(value, script, new Set()));
  const variables = ['extras_require', ...valuesOf('extras_require', script).map(({ text }) => text)];
  const assigned = findNodes(script.root, ['assignment']).filter((node) =>
    variables.includes(node.childForFieldName('left')?.childForFieldName('value')?.text ?? ''),
  );
  const entries = [...tables.flatMap((table) => findNodes(table, ['pair', 'keyword_argument'])), ...assigned];
  return entries.flatMap(bindingOf).flatMap(({ name, value }) => {
    // An extra with no name, such as ":python_version<'3'", holds requirements under a marker.
    const [group = '', marker] = name.split(':');
    const declared = declaredBy(value, script, group === '' ? 'required' : useOfExtra(group), group);
    return marker ? declared.map((one) => ({ ...one, text: `${one.text}; ${marker}` })) : declared;
  });
}

function declaredBy(value: Node, script: Script, use: Use, group?: string): Declaration[] {
  return leavesOf(value, script, new Set()).flatMap((leaf) => {
    // Whether the condition holds cannot be known.
    const ownUse = use === 'required' && isInside(leaf, CONDITIONAL, script.root) ? 'optional' : use;
    if (leaf.type === 'string' && !REQUIREMENTS_FILE.test(contentOf(leaf)))
      return declare(logicalLines(contentOf(leaf)), ownUse, group);
    return filesNamedBy(leaf, script).flatMap((path) => script.include(path, ownUse, group));
  });
}

/** The strings that an expression is put together from, and the parts of it that cannot be followed. */
function leavesOf(node: Node, script: Script, seen: Set<number>): Node[] {
  if (seen.has(node.id)) return [];
  seen.add(node.id);
  const follow = (nodes: readonly Node[]): Node[] => nodes.flatMap((next) => leavesOf(next, script, seen));
  if (node.type === 'identifier') return follow(valuesOf(node.text, script));
  if (COLLECTIONS.includes(node.type)) return follow(childrenOf(node));
  if (node.type === 'conditional_expression') return follow(childrenOf(node).toSpliced(1, 1));
  const { object, method } = methodCall(node);
  return object?.type === 'string' && method?.startsWith('split') ? [object] : [node];
}

/** In the expression, or in the variables, open files and functions that it uses. */
function filesNamedBy(node: Node, script: Script, seen: Set<string> = new Set()): string[] {
  const files = findNodes(node, ['string']).filter((literal) => REQUIREMENTS_FILE.test(contentOf(literal)));
  if (files.length > 0) return files.map(joinedPath);
  return findNodes(node, ['identifier']).flatMap(({ text: name }) => {
    if (seen.has(name)) return [];
    seen.add(name);
    // One name, such as `f`, often stands for several files in turn.
    const values = valuesOf(name, script);
    const value = values.findLast(({ startIndex }) => startIndex < node.startIndex) ?? values[0];
    return value ? filesNamedBy(value, script, seen) : [];
  });
}

/** With the folders that stand before it, as in `join(here, "requirements", "base.txt")`. */
function joinedPath(file: Node): string {
  const parts = childrenOf(file.parent).filter((part) => part.type === 'string' && part.startIndex <= file.startIndex);
  const folders = parts.slice(0, -1).map(contentOf);
  return [...folders.filter((folder) => !REQUIREMENTS_FILE.test(folder)), contentOf(file)].join('/');
}

function valuesOf(name: string, { bindings }: Script): Node[] {
  return (bindings.get(name) ?? []).map(({ value }) => value);
}

function findBindings(root: Node): Binding[] {
  const types = ['assignment', 'augmented_assignment', 'keyword_argument', 'pair', 'call', 'as_pattern'];
  return findNodes(root, [...types, 'function_definition']).flatMap(bindingOf);
}

function bindingOf(node: Node): Binding[] {
  const { object, method = '' } = methodCall(node);
  const parts = childrenOf(node);
  if (node.type === 'call') {
    const value = childrenOf(node.childForFieldName('arguments')).at(-1);
    return object && value && ADDING_METHODS.includes(method) ? [{ name: targetName(object), value }] : [];
  }
  const [target, value] = node.type === 'as_pattern' ? [parts.at(-1), parts[0]] : [parts[0], parts.at(-1)];
  return target && value ? [{ name: targetName(target), value }] : [];
}

/** `settings["install_requires"]` is named by its key. */
function targetName(target: Node): string {
  const key = target.childForFieldName('subscript') ?? target;
  return key.type === 'string' ? contentOf(key) : key.text;
}

function methodCall(node: Node): { object?: Node | null; method?: string } {
  const callee = node.childForFieldName('function');
  return { object: callee?.childForFieldName('object'), method: callee?.childForFieldName('attribute')?.text };
}

function contentOf(literal: Node): string {
  const inside = childrenOf(literal).slice(1, -1);
  const text = inside.map((part) => part.text).join('');
  return text.replace(/\\(["'])/g, '$1');
}
