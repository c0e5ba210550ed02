import { type ChallengeRules, fieldText, type Marker, type RewriteContext } from '../challenge-rules.js';
import { insertion, type TextEdit } from '../syntax/edits.js';
import { findNodes, type Node } from '../syntax/parser.js';

const TEST_ATTRIBUTE = /^#\[(\w+::)?test\b/;
const MAY_EXIT_WELL = /\bexit\((?![1-9]\d*\))/;
/** A crate can put its own macros in the place of these, for the tests inside it. */
const FALSE_ASSERTIONS = { assert: 'assert!(0 > 1)', assert_eq: 'assert_eq!(0, 1)', assert_ne: 'assert_ne!(0, 0)' };

const PRINTING_MACROS = ['print', 'println', 'eprint', 'eprintln'];

export const RUST_CHALLENGES: ChallengeRules = {
  stringTypes: ['string_literal', 'raw_string_literal'],
  rewritesInlineTests: true,
  rewrite(root, context) {
    if (context.ending === 'passes') return [];
    return findNodes(root, ['function_item']).flatMap((node): TextEdit[] => {
      const body = node.childForFieldName('body');
      if (!body || !(isTest(node) || isProgram(node, root, context))) return [];
      const first = body.children.find((child, index) => index > 0 && child?.type !== 'inner_attribute_item');
      return [insertion(first?.startIndex ?? body.endIndex - 1, failOnReturn(node, context))];
    });
  },
};

/** One that should panic would pass by our panic. */
function isTest(node: Node): boolean {
  const attributes: string[] = [];
  for (let above = node.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (above.type === 'attribute_item') attributes.push(above.text);
    else if (!above.type.endsWith('comment')) break;
  }
  return attributes.some((text) => TEST_ATTRIBUTE.test(text)) && !attributes.join().includes('should_panic');
}

function isProgram(node: Node, root: Node, { failsAsProgram }: RewriteContext): boolean {
  return failsAsProgram && fieldText(node, 'name') === 'main' && !MAY_EXIT_WELL.test(root.text);
}

/** A value that is dropped last, however the function returns. The crate may be without `std`. */
function failOnReturn(node: Node, { ending, name, failure, alarm }: RewriteContext): string {
  const site = fieldText(node, 'name');
  const panic = ([nonce, id]: Marker): string => `${name}::panic!("{}{}", "${nonce}", "${id}")`;
  const guards = Object.entries(FALSE_ASSERTIONS)
    .filter(([macro]) => node.text.includes(`${macro}!`))
    .map(([, assertion]) => `if ${name}::panic::catch_unwind(|| { ${assertion}; }).is_ok() { ${panic(alarm(site))} }`);
  const drop = `fn drop(&mut self) { if ${name}::thread::panicking() { return } ${guards.join(' ')} ${panic(failure(site))} }`;
  const ender = `{ extern crate std as ${name}; struct End; impl Drop for End { ${drop} } End }`;
  const binding = ending === 'fails-at-once' ? '_' : `_${name}`;
  return `${silencePrinting(node)}#[allow(warnings)] let ${binding} = ${ender}; `;
}

/** The runner shows what a test printed only if it fails, and one that prints in a loop would then flood the log. */
function silencePrinting(node: Node): string {
  if (!isTest(node)) return '';
  const silent = '{ () => { () }; ($($words:tt)*) => {{ let _ = format_args!($($words)*); }} }';
  const used = PRINTING_MACROS.filter((macro) => node.text.includes(`${macro}!`));
  return used.map((macro) => `#[allow(warnings)] macro_rules! ${macro} ${silent} `).join('');
}
