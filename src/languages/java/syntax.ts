import { namePattern, QUOTED_STRING, SLASH_COMMENT, type SyntaxRules, tokenPattern, wordSet } from '../syntax-rules.js';

const KEYWORDS = `abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while`;
const STANDARD_NAMES = `String(Builder)? Object Integer Long Boolean Character Math System List ArrayList Map HashMap Set HashSet File Path
  (IllegalArgument|IllegalState|IO|Runtime|NullPointer|Security)?Exception equals length size isEmpty get put add contains toString
  (starts|ends)With substring charAt indexOf replace append format min max (MAX|MIN)_VALUE getCanonical(Path|File) toPath normalize`;

export const JAVA_SYNTAX: SyntaxRules = {
  tokens: tokenPattern(SLASH_COMMENT, [QUOTED_STRING]),
  blocks: 'braces',
  semicolons: 'required',
  lineComment: '//',
  hasPreprocessor: false,
  allowsOverloads: true,
  allowsExpressionBodies: false,
  startsWithReturnType: false,
  keywords: wordSet(KEYWORDS),
  exitKeywords: ['return', 'throw'],
  standardNames: namePattern(STANDARD_NAMES),
  fileExtension: 'java',
  wrapFunction: (code) => `class Wrapper {\n${code}\n}`,
};
