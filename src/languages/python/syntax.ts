import { namePattern, QUOTED_STRING, type SyntaxRules, tokenPattern, wordSet } from '../syntax-rules.js';

const KEYWORDS = `False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield`;
const STANDARD_NAMES = `self cls len str bytes int float bool list dict set tuple range enumerate zip map filter sorted any all min max sum abs
  open print repr type super isinstance (get|set|has)attr Exception (Value|Type|Key|Index|Runtime|OS|IO|Attribute|Permission)Error
  os re sys json path join split [lr]?strip (starts|ends)with replace lower upper format (en|de)code append extend get items keys
  values pop abspath realpath normpath basename dirname match search sub compile escape`;
const LONG_STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''/;

export const PYTHON_SYNTAX: SyntaxRules = {
  tokens: tokenPattern(/#.*/, [LONG_STRING, QUOTED_STRING]),
  blocks: 'indentation',
  semicolons: 'omitted',
  lineComment: '#',
  hasPreprocessor: false,
  allowsOverloads: false,
  allowsExpressionBodies: false,
  startsWithReturnType: false,
  keywords: wordSet(KEYWORDS),
  exitKeywords: ['return', 'raise'],
  standardNames: namePattern(STANDARD_NAMES),
  fileExtension: 'py',
  wrapFunction: (code) => (/^[ \t]/.test(code) ? `class Wrapper:\n${code}` : code),
};
