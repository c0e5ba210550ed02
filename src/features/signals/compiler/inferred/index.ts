import { findClosingBracket, tokenizeCode } from '../../../../languages/syntax/lexer.js';
import { loadSyntax } from '../../../../languages/syntax/parser.js';
import type { Compiled } from '../../../../store/static-results.js';
import { classifyCompilation, isCode } from '../causes.js';
import type { Compiler } from '../harness.js';
import { writeDeclarations } from './declarations.js';
import { type Inferred, inferFrom } from './inference.js';
import { findMacros } from './macros.js';

const RETURN_TYPE = 'inferred_return';
const MAX_NESTING = 400;

/** Compiles a C function once, behind declarations that are worked out from its own text. No header is read. */
export async function compileInferred(text: string, compiler: Compiler, standard = 'gnu17'): Promise<Compiled> {
  if (!isCode(text)) return { compiles: false, cause: 'not-code', detail: 'there is no function here' };
  // Newer compilers make errors of these conversions, which are ours: we give most unknown things a number's type.
  const lenient = ['int-conversion', 'incompatible-pointer-types', 'implicit-int', 'implicit-function-declaration'].map(
    (name) => `-Wno-${name}`,
  );
  return classifyCompilation(await compiler(await buildUnit(text), 'c', [`-std=${standard}`, ...lenient]), text);
}

async function buildUnit(text: string): Promise<string> {
  const { expanded, definitions, opaque, lacksReturnType } = findMacros(text);
  const head = lacksReturnType ? `${RETURN_TYPE} ` : '';
  const inferred = (await loadSyntax('c')).read(head + expanded, (root) => {
    try {
      return inferFrom(root);
    } catch (error) {
      // Too deeply nested to follow. The compiler then says what is missing.
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  });
  if (!inferred) return text;
  const own = inferred.types.get(RETURN_TYPE);
  inferred.types.delete(RETURN_TYPE);
  own?.unify(inferred.returns);
  const macros = new Set([...opaque, ...calledWithTypes(expanded, inferred)]);
  return `${writeDeclarations(inferred, macros, RETURN_TYPE)}\n${definitions.join('\n')}\n${head}${text}\n`;
}

/** Only the tree says which names are types, and only a macro can take one. */
function calledWithTypes(text: string, { types }: Inferred): string[] {
  const tokens = tokenizeCode(text, 'c');
  return tokens.flatMap(({ text: name, kind }, at) => {
    if (kind !== 'word' || tokens[at + 1]?.text !== '(') return [];
    const inside = tokens.slice(at + 1, Math.min(findClosingBracket(tokens, at + 1), at + MAX_NESTING) + 1);
    let depth = 0;
    const takesType = inside.some((token, index) => {
      depth += Number(token.text === '(') - Number(token.text === ')');
      return depth === 1 && types.has(token.text) && ['(', ','].includes(inside[index - 1]?.text ?? '');
    });
    return takesType ? name : [];
  });
}
