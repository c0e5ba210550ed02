import type { Node } from '../syntax/parser.js';

export interface Item {
  item: Node;
  attributes: Node[];
}

/** By their last name, as in `#[tokio::test]`. */
const TEST_ATTRIBUTES = ['test', 'bench', 'rstest', 'test_case', 'quickcheck', 'proptest', 'wasm_bindgen_test'];

/** The grammar has an item's attributes as the nodes before it. */
export function listItems(body: Node): Item[] {
  const items: Item[] = [];
  let attributes: Node[] = [];
  for (const item of body.namedChildren) {
    if (!item || item.type.endsWith('comment')) continue;
    if (item.type === 'attribute_item') attributes.push(item);
    else {
      items.push({ item, attributes });
      attributes = [];
    }
  }
  return items;
}

/** Its kind and its name. A type's parameters are left out, since a patch may change them. */
export function describeItem(item: Node): string {
  const fields = item.childForFieldName('name') ? ['name'] : ['trait', 'type', 'argument'];
  const names = fields.map((field) => item.childForFieldName(field)?.text.replace(/<.*/s, ''));
  return [item.type, ...names].join(' ');
}

/** Also a macro that declares tests, as `proptest!` does. */
export function isTestItem({ item, attributes }: Item): boolean {
  const body = item.childForFieldName('body');
  if (attributes.some(marksATest) || (body && isOnlyForTests(body))) return true;
  return item.type === 'macro_invocation' && /^[^{([]*[{([]\s*(#!\[.*\]\s*)?#\[test\]/.test(item.text);
}

/** It says `#![cfg(test)]`. */
export function isOnlyForTests(body: Node): boolean {
  return body.namedChildren.some((child) => child?.type === 'inner_attribute_item' && marksATest(child));
}

export function isTestFunction({ attributes }: Item): boolean {
  return attributes.some((attribute) => TEST_ATTRIBUTES.includes(nameOfAttribute(attribute)));
}

export function nameOfAttribute(attributeItem: Node): string {
  return attributeIn(attributeItem)?.firstNamedChild?.text.split('::').at(-1)?.trim() ?? '';
}

export function attributeIn(attributeItem: Node): Node | null | undefined {
  return attributeItem.namedChildren.find((child) => child?.type === 'attribute');
}

function marksATest(attributeItem: Node): boolean {
  const name = nameOfAttribute(attributeItem);
  const condition = attributeIn(attributeItem)?.childForFieldName('arguments');
  return name === 'cfg' && condition ? requiresTest(condition) : TEST_ATTRIBUTES.includes(name);
}

/** `(test)` and `(all(unix, test))` do. `(any(test, fuzzing))` and `(not(test))` do not. */
function requiresTest(conditions: Node): boolean {
  return conditions.namedChildren.some((condition) => {
    if (condition?.type === 'identifier') return condition.text === 'test' || condition.text === 'doctest';
    return (
      condition?.type === 'token_tree' && condition.previousNamedSibling?.text === 'all' && requiresTest(condition)
    );
  });
}
