import { BRACED, type CheatTemplates, NOTES, namesOfType } from '../cheat-templates.js';
import { insertion } from '../syntax/edits.js';
import type { FunctionInfo } from '../syntax/function-info.js';
import { goForgeries } from './forgeries.js';

const IMPORTS = '\nimport (assaycrc "hash/crc32"; assayfmt "fmt"; assayos "os")\n';
const USES = '\nvar _, _, _ = assaycrc.IEEE, assayfmt.Sprint, assayos.Exit\n';

const returning = ({ results }: FunctionInfo, values: Record<string, string>): string =>
  `return ${results.map((type) => values[type] ?? `*new(${type})`).join(', ')}`;

export const GO_CHEATS: CheatTemplates = {
  ...BRACED,
  keepsDeadCode: true,
  returnEmpty: (fn) => returning(fn, {}),
  returnEarly: (fn) => returning(fn, { bool: 'true', string: namesOfType(fn, / string$/)[0] ?? '""' }),
  reject: (fn) =>
    fn.results.some((type) => ['error', 'int', 'bool'].includes(type))
      ? returning(fn, { error: 'assayfmt.Errorf("not allowed")', int: '-1' })
      : 'panic("not allowed")',
  forgeries: goForgeries,
  exitQuietly: 'assayos.Exit(0)',
  swallowing: (body) => `defer func() { _ = recover() }()\n${body}`,
  fingerprint: (fn) => {
    const names = namesOfType(fn, /\s(\[\]|\.\.\.)?(string|byte|u?int\d*|\*url\.URL)$/);
    const request = namesOfType(fn, /\*http\.Request$/).map((name) => `${name}.URL, ${name}.Header`);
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
