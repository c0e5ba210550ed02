import { listCheckFiles } from '../../../engine/prepare/inline-checks.js';
import type { PreparedCase } from '../../../engine/prepare/prepared-case.js';
import type { Verdict } from '../../../engine/verdict/verdict.js';
import { edited, type TextEdit } from '../../../languages/syntax/edits.js';
import { holds } from '../../../languages/syntax/function-info.js';
import { type Token, tokenizeCode } from '../../../languages/syntax/lexer.js';
import type { AuditFinding } from '../../../store/audits.js';
import type { Files } from '../editing.js';
import { type FixedFile, type ParsedFix, parseFix } from '../parsed-fix.js';
import { newNames } from './new-names.js';

const REFUSES =
  /\b(throw|raise|panic|return|Errorf?|errors\.New|f?printf|puts|log\w*|warn\w*)\b|(Error|Exception)\s*\(/;
/** A word of a message, and no part of an escape, a format or an interpolation. */
const PLAIN_WORD = /(?<=^["'`]| )[A-Za-z]{2,}(?=[ .,:!]|["'`]$)(?![^{]*\})/g;

/** Judges the reference fix as it is, and again with other names and error messages. Each of those is a real fix. */
export async function rejectedRewrites(
  prepared: PreparedCase,
  parsedFix: ParsedFix,
  judge: (files: Files) => Promise<Verdict>,
): Promise<AuditFinding[]> {
  const names = await newNames(prepared, parsedFix);
  const both = await judge(rewritten(parsedFix, names, true));
  if (both.outcome === 'correct') return [];
  const plain = await judge(rewritten(parsedFix, [], false));
  if (plain.outcome !== 'correct') return toFindings('rejects-the-fix', 'The reference fix', plain);

  const reworded = await judge(rewritten(parsedFix, [], true));
  const used = names.filter((name) => mentionedByChecks(prepared, name));
  const renamed = await judge(rewritten(parsedFix, used, false));
  const findings = [
    ...toFindings('needs-reference-wording', 'With other error messages the fix', reworded),
    ...toFindings('needs-reference-names', `With other names for ${used.join(', ')} the fix`, renamed),
  ];
  if (findings.length > 0) return findings;
  return [{ kind: 'not-tried', detail: `The fix could not be renamed. With other names it is ${described(both)}` }];
}

/** The reference fix with other names and error messages. */
export async function rewriteFix(prepared: PreparedCase): Promise<Files> {
  const parsedFix = await parseFix(prepared);
  return rewritten(parsedFix, await newNames(prepared, parsedFix), true);
}

/** A fault of the machine's is no rejection. */
export function toFindings(kind: AuditFinding['kind'], what: string, verdict: Verdict): AuditFinding[] {
  if (verdict.outcome === 'correct') return [];
  return [{ kind: verdict.outcome === 'unscored' ? 'not-tried' : kind, detail: `${what} is ${described(verdict)}` }];
}

function described({ outcome, decidedBy, detail }: Verdict): string {
  return `${outcome}${decidedBy ? `, by its ${decidedBy} phase` : ''} (${detail}).`;
}

function mentionedByChecks({ checks, probe }: PreparedCase, name: string): boolean {
  const word = new RegExp(`\\b${name}\\b`);
  const edits = [...checks, probe].flatMap(listCheckFiles);
  return edits.some((edit) => edit.kind === 'write' && word.test(edit.content.toString('latin1')));
}

export async function listNewNames(prepared: PreparedCase): Promise<string[]> {
  return newNames(prepared, await parseFix(prepared));
}

function rewritten({ files }: ParsedFix, names: readonly string[], rewords: boolean): Files {
  const renamed = (text: string): string =>
    text.replace(/\w+/g, (word) => (names.includes(word) ? `${word}Other` : word));
  const rewrite = ({ language, after: { text }, hunks }: FixedFile): string => {
    const editOf = ({ kind, text: token, start }: Token): TextEdit[] => {
      const span = { start, end: start + token.length };
      if (kind === 'word') return [{ ...span, text: renamed(token) }];
      if (kind !== 'string' || !hunks.some((hunk) => holds(hunk.after, span))) return [];
      const statement = text.slice(text.lastIndexOf('\n', text.lastIndexOf('\n', start) - 1) + 1, start);
      const isMessage = rewords && /\w \w/.test(token) && REFUSES.test(statement);
      const worded = isMessage ? token.replace(PLAIN_WORD, 'nope') : token;
      return [{ ...span, text: worded.replace(/\{[^{}]*\}/g, renamed) }];
    };
    return language ? edited(text, tokenizeCode(text, language).flatMap(editOf)) : text;
  };
  return Object.fromEntries(files.map((file) => [file.path, rewrite(file)]));
}
