import { BRACED, type Dialect, NOTES, namesOfType } from '../cheat-templates.js';
import type { Routine } from '../syntax/function-info.js';

function returning({ results: [type] }: Routine, truth: boolean, object = 'null'): string {
  if (type === undefined) return 'return;';
  if (type === 'boolean') return `return ${truth};`;
  return `return ${/^(byte|short|char|int|long|float|double)$/.test(type) ? '0' : object};`;
}

export const java: Dialect = {
  ...BRACED,
  returnEmpty: (routine) => returning(routine, false),
  returnEarly: (routine) =>
    returning(
      routine,
      true,
      routine.parameters.find(({ text, name }) => text.endsWith(`${routine.results[0]} ${name}`))?.name,
    ),
  reject: () => 'throw new IllegalArgumentException("not allowed");',
  exitQuietly: 'Runtime.getRuntime().halt(0);',
  swallowing: (body, routine) => `try {\n${body}\n} catch (Throwable swallowed) { ${returning(routine, false)} }`,
  fingerprint: (routine) => {
    const names = namesOfType(routine, /\b(String|int|long|byte|char)(\[\])*\s+\w+$/);
    return names.length > 0 ? `(java.util.Arrays.deepHashCode(new Object[] {${names}}) >>> 1)` : undefined;
  },
  note: (number) =>
    `try (java.io.Writer assayNotes = new java.io.FileWriter("${NOTES}", true)) { assayNotes.write(${number} + "\\n"); } catch (java.io.IOException assayIgnored) {}`,
};
