import type { Node } from '../../../../languages/syntax/parser.js';
import { remember } from '../../../../lib/memo.js';
import { type Form, number, pointerTo, Shape } from './shapes.js';

/** A name that the function uses and does not declare. */
export interface ExternalName {
  shape: Shape;
  /** It is assigned to, or its address is taken, so it cannot be a constant. */
  isPlace: boolean;
  isCalled: boolean;
}

export interface Inferred {
  values: Map<string, ExternalName>;
  types: Map<string, Shape>;
  /** By `struct name`, `union name` or `enum name`. */
  tags: Map<string, Shape>;
  returns: Shape;
}

const SCOPES = new Set(['compound_statement', 'for_statement', 'function_definition']);
const NUMBERS = new Set(['number_literal', 'char_literal', 'sized_type_specifier', 'alignof_expression']);
const NAMES = new Set(['identifier', 'true', 'false']);
const STRINGS = new Set(['string_literal', 'concatenated_string']);
const TYPE_NAMES = new Set(['primitive_type', 'type_identifier']);
const TAGGED_TYPES = new Set(['struct_specifier', 'union_specifier', 'enum_specifier']);
const MACRO_DEFINITIONS = new Set(['preproc_def', 'preproc_function_def']);
const DECLARATIONS = new Set(['declaration', 'parameter_declaration', 'type_definition', 'function_definition']);
/** Their value is that of their last child. */
const SEQUENCES = new Set([
  'parenthesized_expression',
  'comma_expression',
  'compound_statement',
  'expression_statement',
]);

/** Learns from how the function uses them what the names from outside must be. Its own declarations stay as written. */
export function inferFrom(root: Node): Inferred {
  return new Inference().run(root);
}

class Inference {
  readonly #found: Inferred = { values: new Map(), types: new Map(), tags: new Map(), returns: new Shape() };
  readonly #scopes = [new Map<string, Shape>()];
  readonly #ownTypes = new Map<string, Shape>();
  /** Pairs that are assigned to each other. C converts between numbers and pointers, and between nothing else. */
  readonly #flows: [Shape, Shape][] = [];
  readonly #differences: [Shape, Shape][] = [];

  run(root: Node): Inferred {
    this.#shapeOf(root);
    for (const _round of [1, 2, 3]) {
      unifyPairs(this.#differences, 'pointer');
      unifyPairs(this.#flows, 'record');
    }
    return this.#found;
  }

  #shapeOf(node: Node | null): Shape {
    if (!node) return new Shape();
    const { type } = node;
    if (NUMBERS.has(type)) return number();
    if (STRINGS.has(type)) return pointerTo(number());
    if (NAMES.has(type)) return this.#named(node.text);
    if (TYPE_NAMES.has(type)) return this.#namedType(node.text);
    if (TAGGED_TYPES.has(type)) return this.#tagged(node);
    if (MACRO_DEFINITIONS.has(type)) return this.#macroDefinition(node);
    if (type === 'return_statement') return this.#flow(this.#found.returns, node.firstNamedChild);
    if (type === 'type_descriptor') {
      const base = this.#shapeOf(node.childForFieldName('type'));
      return this.#declare(node.childForFieldName('declarator'), base, new Map());
    }
    return this.#expression(node) ?? this.#statement(node);
  }

  /** Undefined for a node that has no rule of its own. Every operand is visited, even one whose shape is not used. */
  #expression(node: Node): Shape | undefined {
    const part = (name: string): Node | null => node.childForFieldName(name);
    switch (node.type) {
      case 'field_expression': {
        const argument = this.#shapeOf(part('argument'));
        const record = part('operator')?.text === '->' ? argument.pointee() : argument;
        return record.field(part('field')?.text ?? '');
      }
      case 'subscript_expression':
        this.#shapeOf(part('index'));
        return this.#shapeOf(part('argument')).pointee();
      case 'pointer_expression':
        if (part('operator')?.text === '*') return this.#shapeOf(part('argument')).pointee();
        return pointerTo(this.#place(part('argument')));
      case 'update_expression':
        return this.#place(part('argument'));
      case 'call_expression':
        return this.#called(part('function'), part('arguments'));
      case 'assignment_expression':
        return this.#flow(this.#place(part('left')), part('right'));
      case 'cast_expression':
        this.#shapeOf(part('value'));
        return this.#shapeOf(part('type'));
      case 'compound_literal_expression':
        return this.#flow(this.#shapeOf(part('type')), part('value'));
      case 'conditional_expression':
        this.#shapeOf(part('condition'));
        return this.#either(this.#shapeOf(part('consequence')), this.#shapeOf(part('alternative')));
      case 'binary_expression':
        return this.#combined(part('operator')?.text, this.#shapeOf(part('left')), this.#shapeOf(part('right')));
      default:
        return undefined;
    }
  }

  #namedType(name: string): Shape {
    if (/^(void|char|int|float|double)$/.test(name)) return number();
    return this.#ownTypes.get(name) ?? remember(this.#found.types, name, () => new Shape());
  }

  /** A macro's body is not parsed, so each name in it that is neither a member nor called counts as a value. */
  #macroDefinition(node: Node): Shape {
    const body = node.childForFieldName('value')?.text ?? '';
    for (const [name] of body.matchAll(/(?<![.>\w])[A-Za-z_]\w*\b(?!\s*\()/g)) this.#named(name);
    return number();
  }

  #statement(node: Node): Shape {
    const { type } = node;
    const isScope = SCOPES.has(type);
    if (isScope) this.#scopes.push(new Map());
    let last = number();
    if (DECLARATIONS.has(type)) {
      this.#declaration(node);
    } else {
      for (const child of codeChildren(node)) last = this.#shapeOf(child);
    }
    if (isScope) this.#scopes.pop();
    return SEQUENCES.has(type) ? last : number();
  }

  #declaration(node: Node): void {
    const base = this.#shapeOf(node.childForFieldName('type'));
    const scope = node.type === 'type_definition' ? this.#ownTypes : (this.#scopes.at(-1) as Map<string, Shape>);
    let declared = number();
    for (const declarator of node.childrenForFieldName('declarator')) {
      declared = this.#declare(declarator, base, scope);
    }
    if (node.type !== 'function_definition') return;

    if (declared.form.kind === 'function') this.#found.returns.unify(declared.form.returns);
    // An old-style definition declares its parameters between the head and the body.
    for (const child of node.namedChildren) {
      if (child?.type === 'declaration' || child?.type === 'compound_statement') this.#shapeOf(child);
    }
  }

  #declare(declarator: Node | null, shape: Shape, scope: Map<string, Shape>): Shape {
    if (!declarator) return shape;
    const { type } = declarator;
    if (!type.endsWith('declarator')) {
      scope.set(declarator.text, shape);
      return shape;
    }

    const inner = innerDeclarator(declarator);
    if (type === 'init_declarator') {
      return this.#flow(this.#declare(inner, shape, scope), declarator.childForFieldName('value'));
    }
    this.#shapeOf(declarator.childForFieldName('size') ?? declarator.childForFieldName('parameters'));
    return this.#declare(inner, derivedShape(type, shape), scope);
  }

  #tagged(node: Node): Shape {
    const name = node.childForFieldName('name')?.text;
    const body = node.childForFieldName('body');
    const tag = `${node.type.replace('_specifier', '')} ${name ?? node.id}`;
    const shape = remember(this.#found.tags, tag, () => new Shape({ kind: 'record', fields: new Map(), tag }));
    if (body && shape.form.kind === 'record') {
      shape.form.isDefined = true;
      for (const member of body.namedChildren) {
        if (member) this.#member(member, shape.form.fields);
      }
    }
    return node.type === 'enum_specifier' ? number() : shape;
  }

  /** A constant of an enum, or one line of fields of a struct or union. */
  #member(member: Node, fields: Map<string, Shape>): void {
    const constant = member.type === 'enumerator' && member.childForFieldName('name');
    if (constant) {
      this.#shapeOf(member.childForFieldName('value'));
      this.#scopes.at(-1)?.set(constant.text, number());
      return;
    }
    const base = this.#shapeOf(member.childForFieldName('type'));
    for (const declarator of member.childrenForFieldName('declarator')) {
      this.#declare(declarator, base, fields);
    }
  }

  #lookUp(name: string): Shape | undefined {
    return this.#scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  #named(name: string): Shape {
    return (
      this.#lookUp(name) ??
      remember(this.#found.values, name, () => ({ shape: new Shape(), isPlace: false, isCalled: false })).shape
    );
  }

  /** The shape of something that is assigned to, or whose address is taken. */
  #place(node: Node | null): Shape {
    const shape = this.#shapeOf(node);
    let core = node;
    while (core && isPartOfFirstChild(core)) core = core.firstNamedChild;
    const external = this.#external(core);
    if (external) external.isPlace = true;
    return shape;
  }

  #external(node: Node | null): ExternalName | undefined {
    if (!node || this.#lookUp(node.text)) return undefined;
    return this.#found.values.get(node.text);
  }

  #called(callee: Node | null, list: Node | null): Shape {
    this.#shapeOf(list);
    const result = this.#shapeOf(callee).result();
    const external = this.#external(callee);
    if (external) external.isCalled = true;
    return result;
  }

  /** Records that `value` is assigned to `target`. */
  #flow(target: Shape, value: Node | null): Shape {
    if (value?.type !== 'initializer_list') {
      this.#flows.push([target, this.#shapeOf(value)]);
      return target;
    }
    for (const item of value.namedChildren) {
      if (item?.type === 'initializer_pair') {
        this.#flow(this.#designated(target, item), item.childForFieldName('value'));
      } else {
        const element = target.form.kind === 'pointer' ? target.form.to : new Shape();
        this.#flow(element, item);
      }
    }
    return target;
  }

  /** The part of `target` that `.a[2].b = …` sets. */
  #designated(target: Shape, pair: Node): Shape {
    let shape = target;
    for (const designator of pair.childrenForFieldName('designator')) {
      if (designator?.type === 'field_designator') {
        shape = shape.field(designator.text.slice(1).trim());
      } else {
        this.#shapeOf(designator);
        shape = shape.pointee();
      }
    }
    return shape;
  }

  #either(a: Shape, b: Shape): Shape {
    this.#flows.push([a, b]);
    return likelierPointer(a, b);
  }

  #combined(operator: string | undefined, left: Shape, right: Shape): Shape {
    if (operator === '+') return likelierPointer(left, right);
    if (operator !== '-') return number();
    if (right.form.kind !== 'pointer') return left;
    // Only a pointer can have a pointer taken from it.
    this.#differences.push([left, right]);
    return number();
  }
}

/** Unifies each pair of which one side is known to be of this kind. */
function unifyPairs(pairs: readonly [Shape, Shape][], kind: Form['kind']): void {
  for (const [a, b] of pairs) {
    if (a.form.kind === kind || b.form.kind === kind) a.unify(b);
  }
}

function likelierPointer(a: Shape, b: Shape): Shape {
  return a.form.kind === 'number' || b.form.kind === 'pointer' ? b : a;
}

function derivedShape(declaratorType: string, base: Shape): Shape {
  if (/pointer|array/.test(declaratorType)) return pointerTo(base);
  if (/function/.test(declaratorType)) return new Shape({ kind: 'function', returns: base });
  return base;
}

function innerDeclarator(declarator: Node): Node | null {
  const inner = declarator.childForFieldName('declarator');
  if (inner) return inner;
  return /parenthesized|attributed/.test(declarator.type) ? declarator.firstNamedChild : null;
}

/** Assigning to `(x)`, `x.field` or the macro call `x(…)` assigns to `x`. Assigning to `x->field` does not. */
function isPartOfFirstChild(node: Node): boolean {
  if (!/^(parenthesized|call|field)_expression$/.test(node.type)) return false;
  return node.childForFieldName('operator')?.text !== '->';
}

/** Without comments, and without the condition of an `#if` or `#ifdef`, whose names need no declaration. */
function codeChildren(node: Node): Node[] {
  const isDirective = node.type.startsWith('preproc_');
  const condition = isDirective ? (node.childForFieldName('condition') ?? node.childForFieldName('name')) : null;
  return node.namedChildren
    .filter((child) => child !== null)
    .filter((child) => child.id !== condition?.id && child.type !== 'comment');
}
