import { findClosingBracket, type Token, textAt } from '../../../languages/syntax/lexer.js';
import type { SyntaxRules } from '../../../languages/syntax-rules.js';

/** A position among the tokens of a language whose blocks are in braces. It knows where statements start and end. */
export class TokenCursor {
  at = 0;
  readonly tokens: readonly Token[];
  readonly #source: string;
  readonly #rules: SyntaxRules;

  constructor(tokens: readonly Token[], source: string, rules: SyntaxRules) {
    this.tokens = tokens;
    this.#source = source;
    this.#rules = rules;
  }

  isDone(): boolean {
    return this.at >= this.tokens.length;
  }

  peek(ahead = 0): string {
    return this.#textAt(this.at + ahead);
  }

  take(): Token {
    const token = this.tokens[this.at] as Token;
    this.at++;
    return token;
  }

  /** At a statement that leaves the function, and that is not the body of a condition without braces. */
  isAtExit(): boolean {
    if (!this.#rules.exitKeywords.includes(this.peek())) return false;
    if (['{', ';', '}'].includes(this.peek(-1))) return true;
    return this.#rules.semicolons === 'omitted' && this.#startsLine(this.at);
  }

  /** At a label or the end of a block, or at a directive: the other branch of an #if may be the one that is compiled. */
  isAtJumpTarget(): boolean {
    if (['}', 'case', 'default', '#'].includes(this.peek())) return true;
    return this.peek(1) === ':' && this.#followsStatement(this.at);
  }

  isAtHoistedDeclaration(): boolean {
    const { hoistedDeclaration } = this.#rules;
    if (!hoistedDeclaration) return false;
    return this.#followsStatement(this.at) && hoistedDeclaration.test(`${this.peek()} ${this.peek(1)} `);
  }

  /** C's error paths often stand in `if (0) { label: ... }`. */
  isJumpedInto(block: number): boolean {
    if (this.#textAt(block) !== '{' || this.#textAt(block + 2) !== ':') return false;
    const label = this.#textAt(block + 1);
    return this.tokens.some(({ text }, at) => text === 'goto' && this.#textAt(at + 1) === label);
  }

  /** The position of the last token of the statement or block that starts at `start`. */
  endOfStatement(start: number): number {
    if (this.#textAt(start) === '{') return findClosingBracket(this.tokens, start);
    let at = start;
    while (at < this.tokens.length && this.#textAt(at) !== ';') {
      const text = this.#textAt(at);
      if (text === '}' || (at > start && this.#followsImpliedSemicolon(at))) return at - 1;
      if ('([{'.includes(text)) at = findClosingBracket(this.tokens, at);
      at++;
    }
    return at;
  }

  #textAt(at: number): string {
    return textAt(this.tokens, at);
  }

  #startsLine(at: number): boolean {
    return this.#source.slice(this.tokens[at - 1]?.start, this.tokens[at]?.start).includes('\n');
  }

  #followsImpliedSemicolon(at: number): boolean {
    if (this.#rules.semicolons === 'required' || !this.#startsLine(at)) return false;
    return /^[\w)\]}"'`]/.test(this.#textAt(at - 1)) && /^\w/.test(this.#textAt(at));
  }

  #followsStatement(at: number): boolean {
    return [';', '}'].includes(this.#textAt(at - 1)) || this.#followsImpliedSemicolon(at);
  }
}
