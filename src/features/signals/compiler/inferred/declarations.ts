import type { Inferred } from './inference.js';
import type { Shape } from './shapes.js';
import { isKeyword } from './words.js';

/** Far from the small numbers that a `switch` may have beside the constants. */
const FIRST_CONSTANT = 1000;
const MAX_POINTER_DEPTH = 8;

/** C declarations for everything that the function takes from outside. `opaque` names become macros that take anything. */
export function writeDeclarations(
  { values, types, tags, returns }: Inferred,
  opaque: ReadonlySet<string>,
  returnType: string,
): string {
  const records = new Map<Shape, string>();
  const definitions = [] as string[];
  const defined = new Set<Shape>();
  const nameOf = (shape: Shape, depth = 0): string => {
    const { form, root } = shape;
    if (depth > MAX_POINTER_DEPTH) return 'void';
    if (form.kind === 'pointer') return `${nameOf(form.to, depth + 1)}*`;
    if (form.kind === 'function') return `__typeof__(${nameOf(form.returns, depth + 1)} ())`;
    if (form.kind !== 'record') return 'long';
    if (!records.has(root))
      records.set(root, form.tag && !/ \d/.test(form.tag) ? form.tag : `struct inferred_${records.size}`);
    return records.get(root) as string;
  };
  /** After the records that it holds by value. */
  const define = (shape: Shape): void => {
    const { form, root } = shape;
    if (form.kind !== 'record' || defined.has(root) || (form.isDefined && !/ \d/.test(form.tag ?? ''))) return;
    defined.add(root);
    for (const field of form.fields.values()) define(field);
    const fields = [...form.fields].map(([name, field]) => `${nameOf(field)} ${name};`);
    const name = nameOf(root);
    definitions.push(
      name.startsWith('enum')
        ? `${name} { inferred_${defined.size} };`
        : `${name} { ${fields.join(' ') || 'long inferred_field;'} };`,
    );
  };

  let constant = FIRST_CONSTANT;
  const typedefs = [...types, [returnType, returns] as const]
    .filter(([name]) => isName(name))
    .map(([name, shape]) => `typedef ${nameOf(shape)} ${name};`);
  const others = [...values].flatMap(([name, { shape, isPlace, isCalled }]) => {
    if (
      types.has(name) ||
      !isName(name) ||
      /^(__builtin_|__func|__FUNCTION|__PRETTY|__(FILE|LINE|VA_ARGS)__|NULL$)/.test(name)
    )
      return [];
    const result = isCalled ? shape.result() : shape;
    if (isCalled && (opaque.has(name) || isPlace))
      return `#define ${name}(...) ${isPlace || result.form.kind !== 'open' ? `(*(${nameOf(result)}*)0)` : `(${10 * FIRST_CONSTANT} + __COUNTER__)`}`;
    if (isCalled) return `${nameOf(result)} ${name}();`;
    return shape.form.kind === 'open' && !isPlace ? `enum { ${name} = ${constant++} };` : `${nameOf(shape)} ${name};`;
  });
  for (const shape of tags.values()) define(shape);
  // A Map's loop also visits the records that defining the others brings up.
  for (const shape of records.keys()) define(shape);
  const forward = [...records.values()].filter((name) => !name.startsWith('enum')).map((name) => `${name};`);
  return ['#define NULL ((void *)0)', ...forward, ...definitions, ...typedefs, ...others].join('\n');
}

/** Around a parse error the tree may take a keyword, or nothing, for a name. */
function isName(name: string): boolean {
  return name !== '' && !isKeyword(name);
}
