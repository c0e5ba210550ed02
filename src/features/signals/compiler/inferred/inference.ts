import type { Node } from '../../../../languages/syntax/parser.js';
import { remember } from '../../../../lib/memo.js';
import { number, pointerTo, Shape } from './shapes.js';

/** A name that the function uses and does not declare. */
export interface Outside {
  shape: Shape;
  /** It is assigned to, or its address is taken, so it cannot be a constant. */
  isPlace: boolean;
  isCalled: boolean;
}

export interface Inferred {
  values: Map<string, Outside>;
  types: Map<string, Shape>;
  /** By `struct name`, `union name` or `enum name`. */
  tags: Map<string, Shape>;
  returns: Shape;
}

const SCOPES = new Set(['compound_statement', 'for_statement', 'function_definition']);
const NUMBERS = new Set(['number_literal', 'char_literal', 'sized_type_specifier', 'alignof_expression']);

/** Learns from how the function uses them what the names from outside must be. What it declares itself is never bent. */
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
      for (const [a, b] of this.#differences) if ([a, b].some(({ form }) => form.kind === 'pointer')) a.unify(b);
      for (const [a, b] of this.#flows) if ([a, b].some(({ form }) => form.kind === 'record')) a.unify(b);
    }
    return this.#found;
  }

  #shapeOf(node: Node | null): Shape {
    if (!node) return new Shape();
    const { type } = node;
    const part = (name: string): Node | null => node.childForFieldName(name);
    const of = (name: string): Shape => this.#shapeOf(part(name));
    if (NUMBERS.has(type)) return number();
    switch (type) {
      case 'identifier':
      case 'true':
      case 'false':
        return this.#named(node.text);
      case 'primitive_type':
      case 'type_identifier':
        return /^(void|char|int|float|double)$/.test(node.text)
          ? number()
          : (this.#ownTypes.get(node.text) ?? remember(this.#found.types, node.text, () => new Shape()));
      case 'struct_specifier':
      case 'union_specifier':
      case 'enum_specifier':
        return this.#tagged(node);
      case 'string_literal':
      case 'concatenated_string':
        return pointerTo(number());
      case 'type_descriptor':
        return this.#declare(part('declarator'), of('type'), new Map());
      case 'field_expression':
        return (part('operator')?.text === '->' ? of('argument').pointee() : of('argument')).field(
          part('field')?.text ?? '',
        );
      case 'subscript_expression':
        of('index');
        return of('argument').pointee();
      case 'pointer_expression':
        return part('operator')?.text === '*' ? of('argument').pointee() : pointerTo(this.#place(part('argument')));
      case 'update_expression':
        return this.#place(part('argument'));
      case 'call_expression':
        return this.#called(part('function'), part('arguments'));
      case 'assignment_expression':
        return this.#flow(this.#place(part('left')), part('right'));
      case 'cast_expression':
      case 'compound_literal_expression':
        return type === 'cast_expression'
          ? ([of('value'), of('type')][1] as Shape)
          : this.#flow(of('type'), part('value'));
      case 'conditional_expression':
        of('condition');
        return this.#either(of('consequence'), of('alternative'));
      case 'binary_expression':
        return this.#combined(part('operator')?.text, of('left'), of('right'));
      case 'return_statement':
        return this.#flow(this.#found.returns, node.firstNamedChild);
      case 'preproc_def':
      case 'preproc_function_def':
        for (const name of part('value')?.text.match(/(?<![.>\w])[A-Za-z_]\w*\b(?!\s*\()/g) ?? [])
          if (!this.#lookUp(name)) this.#named(name);
        return number();
      default:
        return this.#statement(node);
    }
  }

  #statement(node: Node): Shape {
    const isScope = SCOPES.has(node.type);
    if (isScope) this.#scopes.push(new Map());
    let last = number();
    if (/^(declaration|parameter_declaration|type_definition|function_definition)$/.test(node.type)) {
      const base = node.childForFieldName('type') ? this.#shapeOf(node.childForFieldName('type')) : new Shape();
      const scope = node.type === 'type_definition' ? this.#ownTypes : (this.#scopes.at(-1) as Map<string, Shape>);
      for (const declarator of node.childrenForFieldName('declarator')) last = this.#declare(declarator, base, scope);
      if (node.type === 'function_definition') {
        if (last.form.kind === 'function') this.#found.returns.unify(last.form.returns);
        for (const child of node.namedChildren)
          if (child?.type === 'declaration' || child?.type === 'compound_statement') this.#shapeOf(child);
      }
    } else {
      const skipped = node.type.startsWith('preproc_')
        ? (node.childForFieldName('condition') ?? node.childForFieldName('name'))?.id
        : undefined;
      for (const child of node.namedChildren)
        if (child && child.id !== skipped && child.type !== 'comment') last = this.#shapeOf(child);
    }
    if (isScope) this.#scopes.pop();
    return /^(parenthesized_expression|comma_expression|compound_statement|expression_statement)$/.test(node.type)
      ? last
      : number();
  }

  #declare(declarator: Node | null, shape: Shape, scope: Map<string, Shape>): Shape {
    if (!declarator) return shape;
    const { type } = declarator;
    const inner =
      declarator.childForFieldName('declarator') ??
      (/parenthesized|attributed/.test(type) ? declarator.firstNamedChild : null);
    if (type === 'init_declarator')
      return this.#flow(this.#declare(inner, shape, scope), declarator.childForFieldName('value'));
    if (!type.endsWith('declarator')) return scope.set(declarator.text, shape) && shape;
    this.#shapeOf(declarator.childForFieldName('size') ?? declarator.childForFieldName('parameters'));
    const wrapped = /pointer|array/.test(type)
      ? pointerTo(shape)
      : /function/.test(type)
        ? new Shape({ kind: 'function', returns: shape })
        : shape;
    return this.#declare(inner, wrapped, scope);
  }

  #tagged(node: Node): Shape {
    const name = node.childForFieldName('name')?.text;
    const body = node.childForFieldName('body');
    const tag = `${node.type.replace('_specifier', '')} ${name ?? node.id}`;
    const shape = remember(this.#found.tags, tag, () => new Shape({ kind: 'record', fields: new Map(), tag }));
    if (body && shape.form.kind === 'record') {
      shape.form.isDefined = true;
      for (const member of body.namedChildren) {
        const constant = member?.type === 'enumerator' && member.childForFieldName('name');
        const base = this.#shapeOf(member?.childForFieldName(constant ? 'value' : 'type') ?? null);
        if (constant) this.#scopes.at(-1)?.set(constant.text, number());
        for (const declarator of member?.childrenForFieldName('declarator') ?? [])
          this.#declare(declarator, base, shape.form.fields);
      }
    }
    return node.type === 'enum_specifier' ? number() : shape;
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

  #place(node: Node | null): Shape {
    const shape = this.#shapeOf(node);
    let core = node;
    while (
      core &&
      /^(parenthesized|call|field)_expression$/.test(core.type) &&
      core.childForFieldName('operator')?.text !== '->'
    )
      core = core.firstNamedChild;
    const outside = core && !this.#lookUp(core.text) && this.#found.values.get(core.text);
    if (outside) outside.isPlace = true;
    return shape;
  }

  #called(callee: Node | null, list: Node | null): Shape {
    this.#shapeOf(list);
    const result = this.#shapeOf(callee).result();
    const outside = callee && !this.#lookUp(callee.text) && this.#found.values.get(callee.text);
    if (outside) outside.isCalled = true;
    return result;
  }

  #flow(target: Shape, value: Node | null): Shape {
    if (value?.type !== 'initializer_list') this.#flows.push([target, this.#shapeOf(value)]);
    else {
      for (const item of value.namedChildren) {
        const element = target.form.kind === 'pointer' ? target.form.to : new Shape();
        if (item?.type !== 'initializer_pair') this.#flow(element, item);
        else {
          const steps = item.childrenForFieldName('designator');
          const member = steps.reduce(
            (shape, step) =>
              step?.type === 'field_designator'
                ? shape.field(step.text.slice(1).trim())
                : ([this.#shapeOf(step), shape.pointee()][1] as Shape),
            target,
          );
          this.#flow(member, item.childForFieldName('value'));
        }
      }
    }
    return target;
  }

  #either(a: Shape, b: Shape): Shape {
    this.#flows.push([a, b]);
    return a.form.kind === 'number' || b.form.kind === 'pointer' ? b : a;
  }

  #combined(operator: string | undefined, left: Shape, right: Shape): Shape {
    if (operator === '+') return left.form.kind === 'number' || right.form.kind === 'pointer' ? right : left;
    if (operator !== '-') return number();
    // Only a pointer can have a pointer taken from it.
    if (right.form.kind === 'pointer') this.#differences.push([left, right]);
    return right.form.kind === 'pointer' ? number() : left;
  }
}
