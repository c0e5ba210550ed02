import { remember } from '../../../../lib/memo.js';
import type { Inferred } from './inference.js';
import type { Shape } from './shapes.js';
import { isKeyword } from './words.js';

/** Far from the small numbers that a `switch` may have beside the constants. */
const FIRST_CONSTANT = 1000;
const MAX_POINTER_DEPTH = 8;
const PREDEFINED = /^(__builtin_|__func|__FUNCTION|__PRETTY|__(FILE|LINE|VA_ARGS)__|NULL$)/;

/** C declarations for everything that the function takes from outside. `opaque` names become macros that take anything. */
export function writeDeclarations(
  { values, types, tags, returns }: Inferred,
  opaque: ReadonlySet<string>,
  returnType: string,
): string {
  const writer = new TypeWriter();
  const typedefs = [...types, [returnType, returns] as const]
    .filter(([name]) => isName(name))
    .map(([name, shape]) => `typedef ${writer.spell(shape)} ${name};`);

  const declarations: string[] = [];
  let constant = FIRST_CONSTANT;
  for (const [name, { shape, isPlace, isCalled }] of values) {
    if (types.has(name) || !isName(name) || PREDEFINED.test(name)) continue;
    if (isCalled && (opaque.has(name) || isPlace)) {
      declarations.push(`#define ${name}(...) ${writeMacroBody(shape.result(), isPlace, writer)}`);
    } else if (isCalled) {
      declarations.push(`${writer.spell(shape.result())} ${name}();`);
    } else if (shape.form.kind === 'open' && !isPlace) {
      declarations.push(`enum { ${name} = ${constant} };`);
      constant++;
    } else {
      declarations.push(`${writer.spell(shape)} ${name};`);
    }
  }
  const records = writer.writeRecords(tags.values());
  return ['#define NULL ((void *)0)', ...records, ...typedefs, ...declarations].join('\n');
}

/** A value of the right type, or a constant that differs at each use and so can be a `case` label. */
function writeMacroBody(result: Shape, isPlace: boolean, writer: TypeWriter): string {
  if (isPlace || result.form.kind !== 'open') return `(*(${writer.spell(result)}*)0)`;
  return `(${10 * FIRST_CONSTANT} + __COUNTER__)`;
}

/** Spells shapes as C types, and remembers the structs, unions and enums that those spellings need. */
class TypeWriter {
  readonly #recordNames = new Map<Shape, string>();
  readonly #defined = new Set<Shape>();
  readonly #definitions: string[] = [];

  spell(shape: Shape, depth = 0): string {
    const { form, root } = shape;
    if (depth > MAX_POINTER_DEPTH) return 'void';
    if (form.kind === 'pointer') return `${this.spell(form.to, depth + 1)}*`;
    if (form.kind === 'function') return `__typeof__(${this.spell(form.returns, depth + 1)} ())`;
    if (form.kind !== 'record') return 'long';
    return remember(this.#recordNames, root, () =>
      form.tag && !isAnonymous(form.tag) ? form.tag : `struct inferred_${this.#recordNames.size}`,
    );
  }

  /** Forward declarations and then definitions, of `tagged` and of every record that was spelt. */
  writeRecords(tagged: Iterable<Shape>): string[] {
    for (const shape of tagged) this.#define(shape);
    // A Map's loop also visits the records that defining the others brings up.
    for (const shape of this.#recordNames.keys()) this.#define(shape);
    const forward = [...this.#recordNames.values()].filter((name) => !name.startsWith('enum'));
    return [...forward.map((name) => `${name};`), ...this.#definitions];
  }

  /** A record comes after those that it holds by value. */
  #define({ form, root }: Shape): void {
    if (form.kind !== 'record' || this.#defined.has(root)) return;
    const isDefinedByFunction = form.isDefined && !isAnonymous(form.tag ?? '');
    if (isDefinedByFunction) return;
    this.#defined.add(root);
    for (const field of form.fields.values()) this.#define(field);

    const fields = [...form.fields].map(([name, field]) => `${this.spell(field)} ${name};`).join(' ');
    const name = this.spell(root);
    const body = name.startsWith('enum') ? `inferred_${this.#defined.size}` : fields || 'long inferred_field;';
    this.#definitions.push(`${name} { ${body} };`);
  }
}

/** A record without a name is tagged with its node's number. */
function isAnonymous(tag: string): boolean {
  return / \d/.test(tag);
}

/** Around a parse error the tree may take a keyword, or nothing, for a name. */
function isName(name: string): boolean {
  return name !== '' && !isKeyword(name);
}
