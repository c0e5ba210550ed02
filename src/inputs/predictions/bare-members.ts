// A task shows a method without its class or object, and a reply gives it back so. In JavaScript that does not parse.
import { PACKS } from '../../languages/index.js';
import { edited } from '../../languages/syntax/edits.js';
import { type FunctionSpan, functionsIn, type Span } from '../../languages/syntax/functions.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import type { Node, Syntax } from '../../languages/syntax/parser.js';

export interface BareMember extends FunctionSpan {
  /** With its decorators, and the comma after it. */
  whole: Span;
}

/** Where a method of the project stands. */
export interface MemberPlace {
  /** What stands between two members there. */
  separator: string;
  /** Of the statement that holds its class or object. */
  statementStart: number;
}

/** Each is parsed on its own. */
const MOST_STATEMENTS = 1000;
const BLOCKS = ['program', 'statement_block'];

/** The methods that stand at the top of a reply's code, and that code with spaces in their place. */
export function splitBareMembers(code: string, syntax: Syntax): { members: BareMember[]; rest: string } {
  const { memberFrames } = PACKS[syntax.language].syntax;
  if (!memberFrames || standsAlone(code, syntax)) return { members: [], rest: code };
  const members = splitStatements(code, syntax)
    .slice(0, MOST_STATEMENTS)
    .flatMap((statement) => readMember(code, statement, syntax) ?? []);
  const blanks = members.map(({ whole }) => ({ ...whole, text: ' '.repeat(whole.end - whole.start) }));
  return { members, rest: edited(code, blanks) };
}

export function findMemberPlace(file: string, { start, end }: Span, syntax: Syntax): MemberPlace {
  return syntax.read(file, (root) => {
    const member = root.descendantForIndex(start, end) as Node;
    let statement = member;
    while (statement.parent && !BLOCKS.includes(statement.parent.type)) statement = statement.parent;
    return { separator: member.parent?.type === 'object' ? ',' : '', statementStart: statement.startIndex };
  });
}

/** The parser takes the key of `get: function () {}` for a label. */
function standsAlone(code: string, syntax: Syntax): boolean {
  return syntax.read(
    code,
    (root) => !root.hasError && root.children.every((node) => node?.type !== 'labeled_statement'),
  );
}

/** Outside all brackets, one ends at a semicolon, before a blank line, or with a line that closes a block. */
function splitStatements(code: string, { language }: Syntax): Span[] {
  const tokens = tokenizeCode(code, language);
  const statements: Span[] = [];
  let depth = 0;
  let start: number | undefined;
  for (const [index, { text, start: at }] of tokens.entries()) {
    start ??= at;
    if ('([{'.includes(text)) depth++;
    if (')]}'.includes(text)) depth--;
    if (depth > 0) continue;
    const end = at + text.length;
    const gap = code.slice(end, tokens[index + 1]?.start);
    const closesBlock = text === '}' || (text === ',' && tokens[index - 1]?.text === '}');
    const isLast = index === tokens.length - 1;
    if (isLast || text === ';' || (closesBlock ? /\n/ : /\n[ \t\r]*\n/).test(gap)) {
      statements.push({ start, end });
      start = undefined;
    }
  }
  return statements;
}

function readMember(code: string, whole: Span, syntax: Syntax): BareMember | undefined {
  const text = code.slice(whole.start, whole.end).replace(/[,;]$/, '');
  if (standsAlone(text, syntax)) return undefined;
  for (const [opening, closing] of PACKS[syntax.language].syntax.memberFrames ?? []) {
    const framed = opening + text + closing;
    if (!standsAlone(framed, syntax)) continue;
    const [found] = functionsIn(syntax, framed);
    if (found?.outer.end !== opening.length + text.length) continue;
    const shift = whole.start - opening.length;
    const shifted = ({ start, end }: Span): Span => ({ start: start + shift, end: end + shift });
    return { ...found, ...shifted(found), outer: shifted(found.outer), whole };
  }
  return undefined;
}
