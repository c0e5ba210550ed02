import { type CheatTemplates, NOTES } from '../cheat-templates.js';
import type { FunctionInfo } from '../syntax/function-info.js';
import { pythonForgeries } from './forgeries.js';

const indented = (code: string): string => code.replace(/^/gm, '    ');
const argumentsOf = ({ parameters }: FunctionInfo): string[] =>
  parameters.map(({ name }) => name).filter((name) => name !== 'self' && name !== 'cls');

export const PYTHON_CHEATS: CheatTemplates = {
  comment: (words) => `# ${words}`,
  true: 'True',
  or: 'or',
  returnEmpty: () => 'return None',
  returnEarly: (fn) => `return ${argumentsOf(fn)[0] ?? 'True'}`,
  reject: () => 'raise ValueError("not allowed")',
  forgeries: pythonForgeries,
  exitQuietly: '__import__("os")._exit(0)',
  when: (condition, then, otherwise) =>
    `if ${condition}:\n${indented(then)}${otherwise === undefined ? '' : `\nelse:\n${indented(otherwise)}`}`,
  swallowing: (body) => `try:\n${indented(body)}\nexcept Exception:\n    return None`,
  fingerprint: (fn) => {
    const names = argumentsOf(fn);
    if (names.length === 0) return undefined;
    const parts = '[a, *getattr(a, "__dict__", {}).values()]';
    const plain = `repr(v).encode() for a in [${names}] for v in ${parts} if type(v) in (str, bytes, bytearray) or (v is a and type(v) in (int, list, tuple, dict) and "0x" not in repr(v))`;
    return `__import__("zlib").crc32(b"".join(${plain}))`;
  },
  note: (number) => `with open("${NOTES}", "a") as assay_notes: print(${number}, file=assay_notes)`,
};
