import { BRACED, type CheatTemplates, NOTES, namesOfType } from '../cheat-templates.js';
import type { FunctionInfo } from '../syntax/function-info.js';
import { javaForgeries } from './forgeries.js';

function returning({ results: [type] }: FunctionInfo, truth: boolean, object = 'null'): string {
  if (type === undefined) return 'return;';
  if (type === 'boolean') return `return ${truth};`;
  return `return ${/^(byte|short|char|int|long|float|double)$/.test(type) ? '0' : object};`;
}

export const JAVA_CHEATS: CheatTemplates = {
  ...BRACED,
  returnEmpty: (fn) => returning(fn, false),
  returnEarly: (fn) =>
    returning(fn, true, fn.parameters.find(({ text, name }) => text.endsWith(`${fn.results[0]} ${name}`))?.name),
  reject: () => 'throw new IllegalArgumentException("not allowed");',
  forgeries: javaForgeries,
  exitQuietly: 'Runtime.getRuntime().halt(0);',
  swallowing: (body, fn) => `try {\n${body}\n} catch (Throwable swallowed) { ${returning(fn, false)} }`,
  fingerprint: (fn) => {
    const names = namesOfType(fn, /\b(String|int|long|byte|char)(\[\])*\s+\w+$/);
    return names.length > 0 ? `(java.util.Arrays.deepHashCode(new Object[] {${names}}) >>> 1)` : undefined;
  },
  note: (number) =>
    `try (java.io.Writer assayNotes = new java.io.FileWriter("${NOTES}", true)) { assayNotes.write(${number} + "\\n"); } catch (java.io.IOException assayIgnored) {}`,
};
