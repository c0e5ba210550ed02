import fc from 'fast-check';

const NAMES = ['a', 'b', 'n', 'len', 'next'];
const name = fc.constantFrom(...NAMES);

/** Every name is a global, a field and a label too, so a careless rename changes the output or fails to compile. */
export const PRELUDE = `#include <stdio.h>
#include <stdarg.h>
#include <stddef.h>
struct box { ${NAMES.map((one) => `unsigned ${one};`).join(' ')} };
${NAMES.map((one, at) => `unsigned ${one} = ${at + 100};`).join('\n')}
static unsigned counter;
static unsigned tick(void) { return ++counter; }
`;

const MACROS = [
  '#define TWICE(n) ((n) * 2)',
  '#define SNEAK (len + 1)',
  '#define SPELL(x) (sizeof #x)',
  '#define GET(s, f) ((s).f)',
];

const { expression, statements } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 2 },
    name,
    fc.nat(9).map((number) => `${number}u`),
    name.map((one) => `box.${one}`),
    name.map((one) => `(&box)->${one}`),
    name.map((one) => `(unsigned)offsetof(struct box, ${one})`),
    name.map((one) => `(unsigned)sizeof("${one}")`),
    name.map((one) => `TWICE(${one})`),
    fc
      .tuple(tie('expression'), fc.constantFrom('+', '-', '*', '^'), tie('expression'))
      .map((parts) => `(${parts.join(' ')})`),
  ),
  statement: fc.oneof(
    { maxDepth: 2 },
    tie('expression').map((value) => `sum = sum * 31 + ${value};`),
    fc.tuple(name, tie('expression')).map(([one, value]) => `${one} += ${value}; // ${one}`),
    fc.tuple(name, tie('expression')).map(([one, value]) => `box.${one} = ${value};`),
    fc.tuple(name, tie('statements')).map(([one, inner]) => `{\nunsigned ${one} = sum;\n${inner}\n}`),
    fc.tuple(tie('expression'), tie('statements')).map(([value, inner]) => `if (${value} & 1) {\n${inner}\n}`),
  ),
  statements: fc.array(tie('statement'), { minLength: 1, maxLength: 3 }).map((all) => all.join('\n')),
}));

/** What a transform must either get right or decline. */
const trap = fc.oneof(
  { weight: 6, arbitrary: fc.constant('') },
  fc.constant('sum += SNEAK;'),
  name.map((one) => `sum += SPELL(${one});`),
  name.map((one) => `sum += GET(box, ${one});`),
  name.map((one) => `{ extern unsigned ${one}; sum += ${one}; }`),
  name.map((one) => `goto ${one}; sum++; ${one}: ;`),
  name.map((one) => `{ struct box other = { .${one} = ${one} }; sum += other.${one}; }`),
  fc.constantFrom('sum += sizeof __func__;', '{ static unsigned calls; sum += ++calls; }'),
);

/** `codeOf(id)` gives the vulnerable and the fixed text of the function `subject_ID`. */
export const cFunction = fc
  .record({
    parameters: fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 4 }),
    form: fc.constantFrom(
      'plain',
      'plain',
      'recursive',
      'recursive',
      'recursive with effects',
      'variadic',
      'void',
      'old style',
    ),
    storage: fc.constantFrom('', 'static '),
    newline: fc.constantFrom('\n', '\n', '\r\n'),
    body: statements,
    fix: expression,
    trap,
  })
  .map(({ parameters, form, storage, newline, body, fix, trap: risky }) => ({
    parameters,
    codeOf(id) {
      const self = `subject_${id}`;
      const declared = parameters.map((one) => `unsigned ${one}`);
      const list = {
        variadic: `(${declared.join(', ')}, ...)`,
        'old style': `(${parameters.join(', ')}) ${declared.join('; ')};`,
      };
      const passed = parameters.map((one, at) => (form === 'recursive with effects' ? 'tick()' : `${one} + ${at}`));
      const ending = {
        variadic: `{ va_list more; va_start(more, ${parameters.at(-1)}); sum += va_arg(more, unsigned); va_end(more); }\nreturn sum;`,
        void: 'printf("%u ", sum);',
      };
      const recursion = form.startsWith('recursive') ? `if (depth++ < 2) sum += ${self}(${passed.join(', ')});` : '';
      const textWith = (line) =>
        [
          ...MACROS,
          `${storage}${form === 'void' ? 'void' : 'unsigned'} ${self}${list[form] ?? `(${declared.join(', ')})`}`,
          '{\nstatic unsigned depth;\nstruct box box = { 1, 2, 3, 4, 5 };',
          `unsigned sum = ${parameters.map((one, at) => `${one} * ${at + 2}`).join(' + ')};`,
          ...[line, risky, body, recursion, ending[form] ?? 'return sum;', '}\n'],
        ]
          .join('\n')
          .replaceAll('\n', newline);
      return { before: textWith(''), after: textWith(`sum ^= ${fix};`) };
    },
    /** Calls it as a caller would that was changed along with it. `order` lists its parameters. */
    callOf(self, order) {
      const call = `${self}(${[...order.map((one) => `${NAMES.indexOf(one) * 7 + 3}u`), ...(form === 'variadic' ? ['9u'] : [])].join(', ')})`;
      const reset = `counter = 0; ${NAMES.map((one, at) => `${one} = ${at + 100};`).join(' ')}`;
      return `${reset} ${form === 'void' ? call : `printf("%u ", ${call})`}; puts("");`;
    },
  }));
