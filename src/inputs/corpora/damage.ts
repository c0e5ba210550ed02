import type { Language } from '../../languages/language.js';
import { spellingOf, type Token, tokenizeCode } from '../../languages/syntax/lexer.js';
import type { FunctionPair } from './pair.js';

/** With these, the row is not the code that the developer had, and a similarity to it means nothing. */
const WITHHOLDS = ['blank', 'garbled'];
const DECLARATION = /^[A-Za-z_][\w \t*]*[ \t*][A-Za-z_]\w*(\[\w*\])?( = [^;]+)?;$/;
const STATEMENT = /^(return|goto|else|case|delete|throw|break|continue)\b/;

/** What is wrong with a row, as short stable words. */
export function findDamage({
  before,
  after,
  language,
  damage,
}: Pick<FunctionPair, 'before' | 'after' | 'language' | 'damage'>): string[] {
  if (before.trim() === '' || after.trim() === '') return ['blank'];
  const old = tokenizeCode(before, language);
  const fixed = tokenizeCode(after, language);
  const isUnchanged =
    language === 'python' ? before.trim() === after.trim() : before.replace(/\s+/g, '') === after.replace(/\s+/g, '');
  const signs = {
    garbled: language !== 'python' && [before, after].some(repeatsDeclarations),
    unchanged: isUnchanged,
    'comment-only': !isUnchanged && spellingOf(before, language) === spellingOf(after, language),
    'cut-off': isCutOff(old, language) || isCutOff(fixed, language),
    'lost-return-type': language === 'c' && lostReturnType(old),
  };
  return [...(damage ? [damage] : []), ...Object.entries(signs).flatMap(([name, holds]) => (holds ? name : []))];
}

export function withholdsScores(damage: readonly string[]): boolean {
  return damage.some((name) => WITHHOLDS.includes(name));
}

/** A name in capitals is more likely a macro that stands for the whole head. */
function lostReturnType([name, next]: readonly Token[]): boolean {
  return name?.kind === 'word' && next?.text === '(' && /[a-z]/.test(name.text);
}

/** The branches of an #if may each open a brace. */
function isCutOff(tokens: readonly Token[], language: Language): boolean {
  const count = (marks: string): number => tokens.filter(({ text }) => marks.includes(text)).length;
  if (language === 'python') return count('([{') !== count(')]}');
  return count('{') === 0 ? /^(c|cpp|java|go|rust)$/.test(language) : count('{') !== count('}') && count('#') === 0;
}

/** Two declarations that a block makes twice. No compiler takes that, and merging a diff's two sides produces it. */
function repeatsDeclarations(code: string): boolean {
  const blocks = [new Set<string>()];
  let repeats = 0;
  for (const line of code.split('\n').map((whole) => whole.trim())) {
    const block = blocks.at(-1) as Set<string>;
    if (line.startsWith('#')) block.clear();
    if (line.length < 200 && DECLARATION.test(line) && !STATEMENT.test(line) && block.size === block.add(line).size)
      repeats++;
    for (const [brace] of line.matchAll(/[{}]/g)) {
      if (brace === '{') blocks.push(new Set());
      else if (blocks.length > 1) blocks.pop();
    }
  }
  return repeats >= 2;
}
