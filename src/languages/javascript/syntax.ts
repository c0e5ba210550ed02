import { namePattern, QUOTED_STRING, SLASH_COMMENT, type SyntaxRules, tokenPattern, wordSet } from '../syntax-rules.js';
import { findLiterals } from './literals.js';

const KEYWORDS = `await break case catch class const continue debugger default delete do else enum export extends false finally
  for function if implements import in instanceof interface let new null package private protected public return static
  super switch this throw true try typeof var void while with yield`;
const STANDARD_NAMES = `undefined NaN Infinity require module exports console process Buffer Object Array String Number Boolean Symbol
  BigInt Math JSON Date RegExp Map Set WeakMap WeakSet Promise Reflect URL (Type|Range|Syntax)?Error parse(Int|Float)? is(NaN|Finite|Array)
  (en|de)codeURI(Component)? stringify prototype constructor __proto__ hasOwn(Property)? call apply bind length keys values entries
  create assign freeze push pop shift unshift slice splice concat join split map filter reduce forEach some every find includes
  (index|lastIndex)Of (starts|ends)With replace(All)? match test exec trim to(Lower|Upper)Case toString substr(ing)? char(Code)?At
  has get set add min max floor then catch`;

const TEMPLATE = /(?<!\\)`[^`\\]*(?:\\[\s\S][^`\\]*)*`/;
/** A slash divides, unless it stands where a value must begin. `<` and `}` are left out for JSX's `</a>` and `{b}/>`. */
const BEFORE_A_VALUE =
  /(?:^|[(,=:[&|?{;]|(?<!#)!|(?<!\+)\+|=>|(?<![.\w$])(?:return|typeof|case|else|yield|await))\s*|\n[ \t]*(?!\/ )(?=\/)/;
/** One that is not closed ends with its line, or a line full of them would take quadratic time. */
const REST_OF_REGEX = /(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+(?:\/[a-z]*)?/;
const REGEX = new RegExp(`/(?<=(?:${BEFORE_A_VALUE.source})/)${REST_OF_REGEX.source}`);

export const JAVASCRIPT_SYNTAX: SyntaxRules = {
  tokens: tokenPattern(SLASH_COMMENT, [TEMPLATE, QUOTED_STRING], REGEX),
  findLiterals,
  blocks: 'braces',
  semicolons: 'optional',
  lineComment: '//',
  hasPreprocessor: false,
  allowsOverloads: false,
  allowsExpressionBodies: true,
  startsWithReturnType: false,
  keywords: wordSet(KEYWORDS),
  exitKeywords: ['return', 'throw'],
  hoistedDeclaration: /^(async )?function /,
  standardNames: namePattern(STANDARD_NAMES),
  fileExtension: 'js',
  memberFrames: [
    ['({', '})'],
    ['(class {', '})'],
  ],
};

export const TYPESCRIPT_SYNTAX: SyntaxRules = {
  ...JAVASCRIPT_SYNTAX,
  keywords: wordSet(`${KEYWORDS} any boolean never number string unknown`),
  fileExtension: 'ts',
};
