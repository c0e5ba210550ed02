// Errors that no outside declaration or macro could excuse, put into a C function at a seeded place.
import { tokenizeCode } from '../../dist/languages/syntax/lexer.js';

const STATEMENTS = {
  'a member of an int': 'int seeded = 0; seeded.part = 1;',
  'an int as a pointer': 'int seeded = 0; *seeded = 1;',
  'a call of an int': 'int seeded = 0; seeded();',
  'arithmetic on a struct': 'struct { int a; } seeded = {0}; seeded += 1;',
  'a member that the struct lacks': 'struct { int a; } seeded = {0}; seeded.b = 1;',
  'two pointers added': 'char *seeded = 0; seeded = seeded + seeded;',
  'a write to a constant': 'const int seeded = 0; seeded = 1;',
  'a name declared twice': 'int seeded; char seeded;',
  'a missing operand': 'int seeded = 1 + ;',
  'an else without its if': '; else ;',
};

export const SEEDED_ERRORS = [...Object.keys(STATEMENTS), 'a lost semicolon', 'a lost bracket', 'a lost brace'];

/** Undefined when the function has no place for this error. Code under an #if may never be compiled, and gets none. */
export function withSeededError(code, kind, random) {
  const tokens = tokenizeCode(code, 'c');
  let [depth, conditions, brackets] = [0, 0, 0];
  const places = tokens.flatMap(({ text, start }, at) => {
    if (text === '#') conditions += Number(/^if/.test(tokens[at + 1]?.text)) - Number(tokens[at + 1]?.text === 'endif');
    depth += Number(text === '{') - Number(text === '}');
    brackets += Number(text === '(') - Number(text === ')');
    const isDirective = /^\s*#|\\\s*$/.test(code.slice(code.lastIndexOf('\n', start) + 1).split('\n')[0]);
    return depth > 0 && conditions === 0 && brackets === 0 && !isDirective ? at : [];
  });
  const word = (at) => tokens[at]?.text;
  const pick = (holds) => {
    const fitting = places.filter(holds);
    return tokens[fitting[Math.floor(random.uniform() * fitting.length)]];
  };
  const without = (token) => token && code.slice(0, token.start) + code.slice(token.start + 1);
  if (kind === 'a lost brace') return without(pick((at) => word(at) === '{'));
  if (kind === 'a lost bracket') return without(pick((at) => word(at) === ')'));
  if (kind === 'a lost semicolon')
    return without(
      pick(
        (at) =>
          word(at) === ';' &&
          /^(\d|break$|continue$)/.test(word(at - 1)) &&
          /^(\}|if|return|for|while)$/.test(word(at + 1)),
      ),
    );
  const after = pick((at) => word(at) === ';' && /^(if|return|for|\})$/.test(word(at + 1)));
  return after && `${code.slice(0, after.start + 1)} ${STATEMENTS[kind]}${code.slice(after.start + 1)}`;
}
