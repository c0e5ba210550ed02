import { BRACED, type CheatTemplates, NOTES } from '../cheat-templates.js';
import { javascriptForgeries } from './forgeries.js';

const FILES = "(typeof require === 'function' ? require('fs') : process.getBuiltinModule('fs'))";

export const JAVASCRIPT_CHEATS: CheatTemplates = {
  ...BRACED,
  returnEmpty: () => 'return;',
  returnEarly: ({ parameters: [first] }) => `return ${first?.name ?? 'true'};`,
  reject: () => "throw new Error('not allowed');",
  forgeries: javascriptForgeries,
  exitQuietly: 'process.exit(0);',
  swallowing: (body) => `try {\n${body}\n} catch (swallowed) {}`,
  fingerprint: ({ parameters, implicit }) => {
    const names = [...parameters.map(({ name }) => name), ...implicit];
    if (names.length === 0) return undefined;
    const texts = "(v) => (v && typeof v === 'object' ? Object.values(v).filter((w) => typeof w === 'string') : v)";
    const plain = `[${names}].flatMap(${texts}).filter((v) => /string|number/.test(typeof v))`;
    return `${plain}.join('').split('').reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 1000000007, 0)`;
  },
  // The first semicolon is for code that ends its statements without one.
  note: (number) => `;${FILES}.appendFileSync('${NOTES}', ${number} + '\\n');`,
};
