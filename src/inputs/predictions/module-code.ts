// A Python method parses without its class, but the imports and helpers beside it would not work inside that class.
import { functionsIn } from '../../languages/syntax/functions.js';
import type { Node, Syntax } from '../../languages/syntax/parser.js';
import { indentationBefore, type SourceFunction } from './function-pairs.js';

interface Statement {
  /** With the indentation of its first line. */
  text: string;
  isMember: boolean;
}

interface Context {
  syntax: Syntax;
  /** The names of the methods that the reply should give. */
  methods: readonly string[];
  /** The names that the reply uses after a dot. */
  attributes: ReadonlySet<string>;
  /** The names of the project's nested functions. */
  nested: readonly string[];
}

const OF_A_CLASS = /^\s*@(staticmethod|classmethod)\b|^[^(]*\(\s*(self|cls)\b/;

export function isMethod({ isNested, path }: SourceFunction): boolean {
  return !isNested && path.includes('.');
}

/** A reply's code for the class, and that for its module. Undefined unless it has both. */
export function splitModuleCode(
  code: string,
  syntax: Syntax,
  { known, targets }: Record<'known' | 'targets', readonly SourceFunction[]>,
): { members: string; module: string } | undefined {
  const statements = readStatements(code, {
    syntax,
    methods: targets.filter(isMethod).flatMap(({ names }) => names),
    attributes: new Set(code.match(/(?<=\.)\w+/g)),
    nested: known.flatMap(({ isNested, names }) => (isNested ? names : [])),
  });
  const join = (areMembers: boolean): string =>
    statements.flatMap(({ text, isMember }) => (isMember === areMembers ? [text] : [])).join('\n\n');
  const members = join(true);
  const module = join(false);
  return members && module ? { members, module } : undefined;
}

function readStatements(code: string, context: Context): Statement[] {
  const cut = findMethodInFunction(code, context);
  if (cut > 0) return [code.slice(0, cut), code.slice(cut)].flatMap((part) => readStatements(part, context));
  return context.syntax.read(code, (root) => {
    // Code that is broken stays whole, for the build to refuse.
    if (root.hasError) return [{ text: code, isMember: true }];
    const nodes = root.namedChildren.filter((node): node is Node => node?.type !== 'comment');
    return nodes.map((node) => ({
      text: indentationBefore(code, node.startIndex) + node.text,
      isMember: isMember(node, context),
    }));
  });
}

/** An indented method reads as a part of the function above it. Gives the end of the line before it, or -1. */
function findMethodInFunction(code: string, { syntax, methods, nested }: Context): number {
  const offered = functionsIn(syntax, code);
  const outermost = new Set(offered.flatMap(({ isNested, names }) => (isNested ? [] : names)));
  const missing = methods.filter((name) => !outermost.has(name) && !nested.includes(name));
  const method = offered.find(({ names }) => names.some((name) => missing.includes(name)));
  return method ? code.lastIndexOf('\n', method.outer.start) : -1;
}

function isMember(node: Node, { methods, attributes }: Context): boolean {
  const definition = node.childForFieldName('definition') ?? node;
  const assigned = node.firstNamedChild?.childForFieldName('left');
  const name = node.type.startsWith('import') ? undefined : (assigned ?? definition.childForFieldName('name'))?.text;
  if (name === undefined) return false;
  if (definition.type !== 'function_definition') return attributes.has(name);
  return methods.includes(name) || OF_A_CLASS.test(node.text) || OF_A_CLASS.test(definition.text);
}
