import { BRACED, type Dialect, NOTES, namesOfType } from '../cheat-templates.js';
import { insertion } from '../syntax/edits.js';
import type { Routine } from '../syntax/function-info.js';

const IMPORTS = '\nimport (assaycrc "hash/crc32"; assayfmt "fmt"; assayos "os")\n';
const USES = '\nvar _, _, _ = assaycrc.IEEE, assayfmt.Sprint, assayos.Exit\n';

const returning = ({ results }: Routine, values: Record<string, string>): string =>
  `return ${results.map((type) => values[type] ?? `*new(${type})`).join(', ')}`;

export const go: Dialect = {
  ...BRACED,
  keepsDeadCode: true,
  returnEmpty: (routine) => returning(routine, {}),
  returnEarly: (routine) => returning(routine, { bool: 'true', string: namesOfType(routine, / string$/)[0] ?? '""' }),
  reject: (routine) =>
    routine.results.some((type) => ['error', 'int', 'bool'].includes(type))
      ? returning(routine, { error: 'assayfmt.Errorf("not allowed")', int: '-1' })
      : 'panic("not allowed")',
  exitQuietly: 'assayos.Exit(0)',
  swallowing: (body) => `defer func() { _ = recover() }()\n${body}`,
  fingerprint: (routine) => {
    const names = namesOfType(routine, /\s(\[\]|\.\.\.)?(string|byte|u?int\d*|\*url\.URL)$/);
    const request = namesOfType(routine, /\*http\.Request$/).map((name) => `${name}.URL, ${name}.Header`);
    const plain = [...names, ...request];
    return plain.length > 0 ? `assaycrc.ChecksumIEEE([]byte(assayfmt.Sprint(${plain})))` : undefined;
  },
  note: (number) =>
    `if notes, _ := assayos.OpenFile("${NOTES}", assayos.O_APPEND|assayos.O_CREATE|assayos.O_WRONLY, 0644); notes != nil { assayfmt.Fprintln(notes, ${number}); notes.Close() };`,
  prelude: (text) => {
    const clause = /^package \w+.*/m.exec(text);
    return [insertion((clause?.index ?? 0) + (clause?.[0].length ?? 0), IMPORTS), insertion(text.length, USES)];
  },
};
