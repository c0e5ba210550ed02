import type { Token } from './syntax/lexer.js';
import type { Node } from './syntax/parser.js';

/** What code that reads a language's text needs to know of it, without a parser. */
export interface SyntaxRules {
  /** Matches one token. Made by `tokenPattern`. */
  tokens: RegExp;
  /** Where `tokens` has to guess: a file's comments, strings and regular expressions, as its parser sees them. */
  findLiterals?(root: Node): Token[];
  blocks: 'braces' | 'indentation';
  /** At the end of a statement that ends its line. */
  semicolons: 'required' | 'optional' | 'omitted';
  lineComment: string;
  hasPreprocessor: boolean;
  /** Functions may share a name, if their parameters differ. */
  allowsOverloads: boolean;
  /** A function's body may be one expression, with no block around it. */
  allowsExpressionBodies: boolean;
  /** Every function starts with its return type, since there are no constructors. */
  startsWithReturnType: boolean;
  /** Reserved words and built-in types. A word that is special only in some places, as `type` or `match`, is a name. */
  keywords: ReadonlySet<string>;
  /** The keywords that leave a function. */
  exitKeywords: readonly string[];
  /** Matches the first two words of a declaration that can be called from above it. */
  hoistedDeclaration?: RegExp;
  /** Matches the commonest names of the language's own library, which a model knows without seeing the project. */
  standardNames: RegExp;
  /** The usual extension of a source file, without its dot. */
  fileExtension: string;
  /** What must stand before and after a method for it to parse, in each kind of place where one can be. */
  memberFrames?: readonly (readonly [string, string])[];
  /** Puts around a lone function what makes it a valid file. */
  wrapFunction?(code: string): string;
}

export const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
/** An escaped quote opens none, or an unclosed line of them would take quadratic time. */
export const QUOTED_STRING = /(?<!\\)(?:"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*')/;
export const BACKTICK_STRING = /`[^`]*`/;

const NOTHING = /(?!)/;
const WORD = /[\p{L}\p{N}_$]+/u;
const MARK = /->|\+\+|--|<<=?|>>=?|&&|\|\||::|\.\.\.|[-+*/%&|^<>=!:]==?|\S/;

/** Its groups match a comment, a string, a word and a regular expression. The first kind of string that matches wins. */
export function tokenPattern(comment: RegExp, strings: readonly RegExp[], regex: RegExp = NOTHING): RegExp {
  const string = strings.map(({ source }) => source).join('|');
  return new RegExp(`(${comment.source})|(${string})|(${WORD.source})|(${regex.source})|${MARK.source}`, 'gu');
}

export function wordSet(list: string): Set<string> {
  return new Set(list.split(/\s+/));
}

/** Matches a whole name against a list of patterns, which white space separates. */
export function namePattern(list: string): RegExp {
  return new RegExp(`^(${list.split(/\s+/).join('|')})$`);
}
