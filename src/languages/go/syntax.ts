import {
  BACKTICK_STRING,
  namePattern,
  QUOTED_STRING,
  SLASH_COMMENT,
  type SyntaxRules,
  tokenPattern,
  wordSet,
} from '../syntax-rules.js';

const KEYWORDS = `break case chan const continue default defer else fallthrough false for func go goto if import interface map nil
  package range return select struct switch true type var`;
const STANDARD_NAMES = `nil true false iota len cap make new append copy delete panic recover error string byte rune bool any u?int(8|16|32|64)?
  float(32|64) fmt errors strings bytes strconv filepath os io Errorf Sprintf New Error Has(Prefix|Suffix) Contains Join Split Clean
  Trim(Space|Prefix|Suffix)? To(Lower|Upper) Replace(All)?`;

export const GO_SYNTAX: SyntaxRules = {
  tokens: tokenPattern(SLASH_COMMENT, [BACKTICK_STRING, QUOTED_STRING]),
  blocks: 'braces',
  semicolons: 'omitted',
  lineComment: '//',
  hasPreprocessor: false,
  allowsOverloads: false,
  allowsExpressionBodies: false,
  startsWithReturnType: false,
  keywords: wordSet(KEYWORDS),
  exitKeywords: ['return'],
  standardNames: namePattern(STANDARD_NAMES),
  fileExtension: 'go',
  wrapFunction: (code) => `package main\n${code}`,
};
