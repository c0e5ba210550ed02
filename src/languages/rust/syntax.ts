import { namePattern, SLASH_COMMENT, type SyntaxRules, tokenPattern, wordSet } from '../syntax-rules.js';

const KEYWORDS = `Self as async await bool break char const continue crate dyn else enum extern f32 f64 false fn for i128 i16 i32 i64
  i8 if impl in isize let loop match mod move mut pub ref return self static str struct super trait true type u128 u16
  u32 u64 u8 unsafe use usize where while`;
const STANDARD_NAMES = `Some None Ok Err Option Result Vec String Box std core assert(_eq)? panic format len is_empty unwrap expect map iter
  clone into from new min max checked_(add|sub|mul) saturating_(add|sub|mul)`;
const STRING = /"(?:[^"\\]|\\[\s\S])*"/;
/** Narrow, because an apostrophe may also start a lifetime. */
const CHARACTER = /'(?:[^'\\]|\\[^']{1,9}|\\')'/;

export const RUST_SYNTAX: SyntaxRules = {
  tokens: tokenPattern(SLASH_COMMENT, [STRING, CHARACTER]),
  blocks: 'braces',
  semicolons: 'required',
  lineComment: '//',
  hasPreprocessor: false,
  allowsOverloads: false,
  allowsExpressionBodies: false,
  startsWithReturnType: false,
  keywords: wordSet(KEYWORDS),
  exitKeywords: ['return'],
  hoistedDeclaration: /^(async |const |unsafe )?fn /,
  standardNames: namePattern(STANDARD_NAMES),
  fileExtension: 'rs',
};
