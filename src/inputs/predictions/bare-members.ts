// A task shows a method without its class or object, and a reply gives it back so. In JavaScript that does not parse.
import { PACKS } from '../../languages/index.js';
import { edited } from '../../languages/syntax/edits.js';
import { type FunctionSpan, functionsIn, type Span } from '../../languages/syntax/functions.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import type { Node, Syntax } from '../../languages/syntax/parser.js';

/** Code that belongs inside a class or an object, with the comma after it. */
export interface BareMember extends Span {
  /** The method in which it ends, unless it is a field. */
  method?: FunctionSpan;
}

/** Where a method of the project stands. */
export interface MemberPlace {
  /** The body of its class or object. */
  owner: Span;
  /** What stands between two members there. */
  separator: string;
  /** Of the statement that holds its class or object. */
  statementStart: number;
}

/** Each is parsed on its own. */
const MOST_STATEMENTS = 1000;
const BLOCKS = ['program', 'statement_block', 'module'];

/** None if the code parses as it is. */
export function findBareMembers(code: string, syntax: Syntax): BareMember[] {
  const { memberFrames } = PACKS[syntax.language].syntax;
  if (!memberFrames || standsAlone(code, syntax)) return [];
  if (!memberFrames.every(([opening, closing]) => syntax.isReadable(opening + code + closing))) return [];
  return splitStatements(code, syntax)
    .slice(0, MOST_STATEMENTS)
    .flatMap((statement) => readMember(code, statement, syntax) ?? []);
}

/** Spaces stand in their place, so that the other code keeps its offsets. */
export function withoutMembers(code: string, members: readonly BareMember[]): string {
  const blanks = members.map(({ start, end }) => ({ start, end, text: ' '.repeat(end - start) }));
  return edited(code, blanks);
}

export function findMemberPlace(file: string, { start, end }: Span, syntax: Syntax): MemberPlace {
  return syntax.read(file, (root) => {
    const member = root.descendantForIndex(start, end) as Node;
    const owner = member.parent ?? root;
    let statement = member;
    while (statement.parent && !BLOCKS.includes(statement.parent.type)) statement = statement.parent;
    return {
      owner: { start: owner.startIndex, end: owner.endIndex },
      separator: owner.type === 'object' ? ',' : '',
      statementStart: statement.startIndex,
    };
  });
}

/** The parser takes the key of `get: function () {}` for a label. */
function standsAlone(code: string, syntax: Syntax): boolean {
  const isLabel = (node: Node | null): boolean => node?.type === 'labeled_statement';
  return syntax.read(code, (root) => !root.hasError && !root.children.some(isLabel));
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

function readMember(code: string, statement: Span, syntax: Syntax): BareMember | undefined {
  const text = code.slice(statement.start, statement.end).replace(/[,;]$/, '');
  const frames = PACKS[syntax.language].syntax.memberFrames ?? [];
  const [opening, closing] = frames.find(([before, after]) => standsAlone(before + text + after, syntax)) ?? [];
  if (opening === undefined) return undefined;

  const end = opening.length + text.length;
  const last = functionsIn(syntax, opening + text + closing).find(({ outer }) => outer.end === end);
  const shift = statement.start - opening.length;
  const shifted = (span: Span): Span => ({ start: span.start + shift, end: span.end + shift });
  return { ...statement, method: last && { ...last, ...shifted(last), outer: shifted(last.outer) } };
}
