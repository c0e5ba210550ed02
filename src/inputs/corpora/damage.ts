import { PACKS } from '../../languages/index.js';
import { spellingOf, type Token, tokenizeCode } from '../../languages/syntax/lexer.js';
import type { SyntaxRules } from '../../languages/syntax-rules.js';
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
  const { syntax } = PACKS[language];
  const hasBraces = syntax.blocks === 'braces';
  const old = tokenizeCode(before, language);
  const fixed = tokenizeCode(after, language);
  const withoutLayout = (code: string): string => (hasBraces ? code.replace(/\s+/g, '') : code.trim());

  const found = damage ? [damage] : [];
  if (hasBraces && [before, after].some(repeatsDeclarations)) found.push('garbled');
  if (withoutLayout(before) === withoutLayout(after)) found.push('unchanged');
  else if (spellingOf(before, language) === spellingOf(after, language)) found.push('comment-only');
  if (isCutOff(old, syntax) || isCutOff(fixed, syntax)) found.push('cut-off');
  if (syntax.startsWithReturnType && lostReturnType(old)) found.push('lost-return-type');
  return found;
}

export function withholdsScores(damage: readonly string[]): boolean {
  return damage.some((name) => WITHHOLDS.includes(name));
}

/** A name in capitals is more likely a macro that stands for the whole head. */
function lostReturnType([name, next]: readonly Token[]): boolean {
  return name?.kind === 'word' && next?.text === '(' && /[a-z]/.test(name.text);
}

function isCutOff(tokens: readonly Token[], { blocks, allowsExpressionBodies }: SyntaxRules): boolean {
  const count = (marks: string): number => tokens.filter(({ text }) => marks.includes(text)).length;
  if (blocks === 'indentation') return count('([{') !== count(')]}');
  if (count('{') === 0) return !allowsExpressionBodies;
  // The branches of an #if may each open a brace.
  return count('{') !== count('}') && count('#') === 0;
}

/** Two declarations that a block makes twice. No compiler takes that, and merging a diff's two sides produces it. */
function repeatsDeclarations(code: string): boolean {
  const blocks = [new Set<string>()];
  let repeats = 0;
  for (const line of code.split('\n').map((whole) => whole.trim())) {
    const block = blocks.at(-1) as Set<string>;
    if (line.startsWith('#')) block.clear();
    if (isDeclaration(line)) {
      if (block.has(line)) repeats++;
      block.add(line);
    }
    for (const [brace] of line.matchAll(/[{}]/g)) {
      if (brace === '{') blocks.push(new Set());
      else if (blocks.length > 1) blocks.pop();
    }
  }
  return repeats >= 2;
}

function isDeclaration(line: string): boolean {
  return line.length < 200 && DECLARATION.test(line) && !STATEMENT.test(line);
}
