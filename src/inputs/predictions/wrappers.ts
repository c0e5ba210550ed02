// A reply may show a method inside its class, `impl` or namespace. The file has that wrapper already.
import { FUNCTION_TYPES, type FunctionSpan, functionsIn, type Span } from '../../languages/syntax/functions.js';
import type { Node, Syntax } from '../../languages/syntax/parser.js';
import { indentationBefore, type SourceFunction } from './function-pairs.js';

/** The code that a reply has for one scope of the project. */
export interface ScopedCode {
  code: string;
  functions: FunctionSpan[];
  /** The project's functions that these may replace. */
  scope: SourceFunction[];
  /** Where the code goes if it replaces none, as imports and helpers do. */
  otherwise?: { file: string; start: number };
}

/** A statement or a member. */
interface Part extends Span {
  /** Its text without white space. */
  compactText: string;
  wrapper?: { name: string; members: Part[] };
}

/** A wrapper of the project's. */
interface Owner extends Span {
  file: string;
  name: string;
  /** The compact texts of its members, and of what stands beside it and at the top of its file. */
  inside: string[];
  outside: string[];
}

interface UnwrapContext {
  /** The reply's code, and its outermost functions. */
  code: string;
  offered: readonly FunctionSpan[];
  /** The project's wrappers and functions. */
  owners: readonly Owner[];
  known: readonly SourceFunction[];
}

const WRAPPERS = [
  'class',
  'class_definition',
  'class_declaration',
  'abstract_class_declaration',
  'class_specifier',
  'struct_specifier',
  'interface_declaration',
  'enum_declaration',
  'record_declaration',
  'impl_item',
  'trait_item',
  'mod_item',
  'namespace_definition',
  'internal_module',
];
/** These end in the declaration that they hold. */
const FRAMES = new Set([
  'export_statement',
  'decorated_definition',
  'template_declaration',
  'expression_statement',
  'assignment_expression',
  'lexical_declaration',
  'variable_declarator',
]);
const MAX_DEPTH = 16;

/** The reply's code by scope, or undefined if it wraps no function in that function's own owner. */
export function unwrap(
  code: string,
  syntax: Syntax,
  known: readonly SourceFunction[],
  textOf: (file: string) => string,
): ScopedCode[] | undefined {
  const parts = syntax.read(code, (root) => readParts(root, 0));
  if (!parts.some(({ wrapper }) => wrapper)) return undefined;

  const offered = functionsIn(syntax, code).filter(({ isNested }) => !isNested);
  const files = new Set(known.map(({ file }) => file));
  const owners = [...files].flatMap((file) => readOwners(syntax, file, textOf(file)));
  const context = { code, offered, owners, known };
  if (!parts.some((part) => findOwners(part, context).length > 0)) return undefined;
  return splitByScope(parts, known, [], context);
}

/** The project's wrappers that have this part's name and one of its functions. */
function findOwners(part: Part, { offered, owners, known }: UnwrapContext): Owner[] {
  const { wrapper } = part;
  if (!wrapper) return [];
  const names = offered.filter((one) => holds(part, one)).flatMap((one) => one.names);
  const isOffered = (method: SourceFunction): boolean => method.names.some((name) => names.includes(name));
  return owners.filter((owner) => owner.name === wrapper.name && methodsOf(owner, known).some(isOffered));
}

function methodsOf(owner: Owner, known: readonly SourceFunction[]): SourceFunction[] {
  return known.filter((one) => owns(owner, one));
}

function owns(owner: Owner, method: SourceFunction): boolean {
  return method.file === owner.file && holds(owner, method);
}

/** One entry for the parts that stand directly in this scope, and more for those inside its known wrappers. */
function splitByScope(
  members: readonly Part[],
  scope: readonly SourceFunction[],
  present: readonly string[],
  context: UnwrapContext,
): ScopedCode[] {
  const { code, offered, known } = context;
  const matches = members
    .map((part) => ({ part, owners: findOwners(part, context) }))
    .filter(({ owners }) => owners.length > 0);
  const inner = matches.flatMap(({ part, owners }) => {
    const methods = owners.flatMap((owner) => methodsOf(owner, known));
    const inside = owners.flatMap((owner) => owner.inside);
    return splitByScope(part.wrapper?.members ?? [], methods, inside, context);
  });

  const wrappers = matches.map(({ part }) => part);
  const owners = matches.flatMap((match) => match.owners);
  const repeated = new Set([...present, ...owners.flatMap(({ outside }) => outside)]);
  const loose = members.filter((part) => {
    if (wrappers.includes(part)) return false;
    const isFunction = !part.wrapper && offered.some((one) => holds(part, one));
    if (isFunction) return true;
    return !repeated.has(part.compactText) && !isUsageExample(part, wrappers, code);
  });
  if (loose.length === 0) return inner;

  const own: ScopedCode = {
    ...joinParts(code, loose, offered),
    scope: scope.filter((one) => !owners.some((owner) => owns(owner, one))),
  };
  const [first] = owners;
  if (first) own.otherwise = { file: first.file, start: first.start };
  return [own, ...inner];
}

/** After a wrapper, a statement that names it shows how to use it. */
function isUsageExample(part: Part, wrappers: readonly Part[], code: string): boolean {
  if (part.wrapper) return false;
  const words = code.slice(part.start, part.end).split(/\W+/);
  return wrappers.some(({ end, wrapper }) => part.start >= end && words.includes(wrapper?.name ?? ''));
}

function holds(outer: Span, inner: Span): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
}

/** The parts as one text, with their functions' places in it. */
function joinParts(
  code: string,
  parts: readonly Part[],
  offered: readonly FunctionSpan[],
): Pick<ScopedCode, 'code' | 'functions'> {
  const functions: FunctionSpan[] = [];
  let text = '';
  for (const part of parts) {
    text += `\n${indentationBefore(code, part.start)}`;
    const shift = text.length - part.start;
    const moved = ({ start, end }: Span): Span => ({ start: start + shift, end: end + shift });
    // The methods of a new class replace nothing.
    for (const one of part.wrapper ? [] : offered.filter((span) => holds(part, span)))
      functions.push({ ...one, ...moved(one), outer: moved(one.outer) });
    text += code.slice(part.start, part.end);
  }
  return { code: text, functions };
}

function readOwners(syntax: Syntax, file: string, text: string): Owner[] {
  const compactTextsIn = (parent: Node | null): string[] =>
    readParts(parent, MAX_DEPTH).map(({ compactText }) => compactText);
  return syntax.read(text, (root) =>
    root.descendantsOfType(WRAPPERS).flatMap((node) => {
      const body = node?.childForFieldName('body');
      if (!node || !body) return [];
      let whole = node;
      while (whole.parent && FRAMES.has(whole.parent.type)) whole = whole.parent;
      const outside = [...compactTextsIn(root), ...compactTextsIn(whole.parent)];
      while (whole.previousNamedSibling?.type === 'attribute_item') whole = whole.previousNamedSibling;
      return [
        {
          file,
          name: nameOf(node),
          start: whole.startIndex,
          end: node.endIndex,
          inside: compactTextsIn(body),
          outside,
        },
      ];
    }),
  );
}

/** Without comments, and without the `...` that stands for the rest. */
function readParts(parent: Node | null, depth: number): Part[] {
  const nodes = (parent?.namedChildren ?? [])
    .flatMap((node) => (node?.type === 'enum_body_declarations' ? node.namedChildren : [node]))
    .filter((node) => node !== null)
    .filter(({ type, text }) => !/comment$|^access_specifier$/.test(type) && text !== '...');
  const parts: Part[] = [];
  let attributes: Part[] = [];
  for (const node of nodes) {
    const part: Part = { start: node.startIndex, end: node.endIndex, compactText: node.text.replace(/[\s;]/g, '') };
    if (node.type === 'attribute_item') {
      attributes.push(part);
      continue;
    }
    if (depth < MAX_DEPTH) part.wrapper = readWrapper(node, depth);
    // A function of the file keeps its Rust attributes when it is replaced. Any other item comes with its own.
    if (FUNCTION_TYPES.includes(node.type)) parts.push(...attributes, part);
    else parts.push({ ...part, start: attributes[0]?.start ?? part.start });
    attributes = [];
  }
  return parts;
}

function readWrapper(node: Node, depth: number): Part['wrapper'] {
  let inner = node;
  while (FRAMES.has(inner.type) && inner.lastNamedChild) inner = inner.lastNamedChild;
  if (!WRAPPERS.includes(inner.type)) return undefined;
  const body = inner.childForFieldName('body');
  return body ? { name: nameOf(inner), members: readParts(body, depth + 1) } : undefined;
}

function nameOf(wrapper: Node): string {
  return wrapper.childForFieldName(wrapper.type === 'impl_item' ? 'type' : 'name')?.text.replace(/<[\s\S]*/, '') ?? '';
}
