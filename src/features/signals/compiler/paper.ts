// Algorithm 1 of "Metrics Failure in LLM-Based Code Vulnerability Repair", from the paper's description.

import type { Compiled } from '../../../store/static-results.js';
import { classifyCompilation } from './causes.js';
import type { Compiler, CompilerRun } from './harness.js';

const ROUNDS = 6;
const HEADERS = [
  'stdio',
  'stdlib',
  'string',
  'stdint',
  'stddef',
  'stdbool',
  'stdarg',
  'limits',
  'errno',
  'assert',
  'ctype',
  'math',
  'time',
  'sys/types',
];
const PRELUDE = [
  ...HEADERS.map((name) => `#include <${name}.h>`),
  ...[8, 16, 32, 64].map(
    (bits) => `typedef uint${bits}_t u${bits}, __u${bits}; typedef int${bits}_t s${bits}, __s${bits};`,
  ),
  'typedef int BOOL; typedef unsigned char BYTE; typedef unsigned short WORD; typedef unsigned int UINT, DWORD;',
].join('\n');
const LOOKS_LIKE_CPP = /\b(template\s*<|nullptr\b|(static|dynamic|reinterpret|const)_cast\s*<|std::|namespace\s+\w+)/;

const MISSING = {
  type: /unknown type name '(\w+)'|'(\w+)' does not name a type/,
  struct: /(?:undefined|incomplete) type '(?:const )?((?:struct|union) \w+)'/,
  field: /__field_holder'.* has no member named '(\w+)'/,
  call: /implicit declaration of function '(\w+)'/,
  value: /'(\w+)' (?:undeclared|was not declared|has not been declared)|undeclared identifier '(\w+)'/,
};

type Stubs = Map<string, keyof typeof MISSING>;

export async function compileAsPaper(
  text: string,
  compiler: Compiler,
  standard: string | undefined,
): Promise<Compiled> {
  const flagsFor = (dialect: string): string[] =>
    standard && standard.includes('++') === (dialect === 'c++') ? [`-std=${standard}`] : [];
  const dialect = LOOKS_LIKE_CPP.test(text) ? 'c++' : 'c';
  const first = await compileWithStubs(text, (unit) => compiler(unit, dialect, flagsFor(dialect)), dialect);
  if (first.ok || dialect === 'c++' || !text.includes('::')) return classifyCompilation(first, text);
  return classifyCompilation(
    await compileWithStubs(text, (unit) => compiler(unit, 'c++', flagsFor('c++')), 'c++'),
    text,
  );
}

async function compileWithStubs(
  text: string,
  compile: (unit: string) => Promise<CompilerRun>,
  dialect: string,
): Promise<CompilerRun> {
  const stubs: Stubs = new Map();
  for (let round = 1; ; round++) {
    const attempt = await compile(`${PRELUDE}\n${writeDeclarations(stubs, text, dialect)}\n${text}\n`);
    const known = stubs.size;
    for (const [kind, pattern] of Object.entries(MISSING)) {
      for (const error of attempt.errors) {
        const name = pattern.exec(error)?.slice(1).find(Boolean);
        const key = kind === 'field' ? `.${name}` : name;
        if (key && name && !stubs.has(key)) stubs.set(key, kind as keyof typeof MISSING);
      }
    }
    if (attempt.ok || stubs.size === known || round === ROUNDS) return attempt;
  }
}

function writeDeclarations(stubs: Stubs, text: string, dialect: string): string {
  const fields = [...stubs].flatMap(([name, kind]) => (kind === 'field' ? `int ${name.slice(1)};` : []));
  const isCalled = (name: string): boolean => new RegExp(`\\b${name}\\s*\\(`).test(text);
  const declarations = [...stubs].flatMap(([name, kind]) => {
    if (kind === 'field') return [];
    if (kind === 'type') return `typedef struct __field_holder *${name};`;
    if (kind === 'struct') return `${name} { int _pad; };`;
    return kind === 'call' || (dialect === 'c++' && isCalled(name)) ? `int ${name}(...);` : `int ${name};`;
  });
  return [`struct __field_holder { int _pad; ${fields.join(' ')} };`, ...declarations].join('\n');
}
