// Finds the functions of the project that one block of a reply replaces.
import { PACKS } from '../../languages/index.js';
import { type FunctionSpan, functionsIn, type Span } from '../../languages/syntax/functions.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import type { Syntax } from '../../languages/syntax/parser.js';
import { findMemberPlace, splitBareMembers } from './bare-members.js';
import { indentationBefore, type SourceFunction } from './function-pairs.js';
import { type Replacement, reindent } from './replacements.js';
import { type ScopedCode, unwrap } from './wrappers.js';

interface ProjectFunctions {
  textOf(file: string): string;
  syntax: Syntax;
  /** Every function of the files in question. */
  known: readonly SourceFunction[];
  /** Those that the reply is expected to replace. */
  targets: readonly SourceFunction[];
}

export function placeBlock(code: string, project: ProjectFunctions): Replacement[] {
  const cut = findMethodAfterFunction(code, project);
  if (cut !== undefined) return [code.slice(0, cut), code.slice(cut)].flatMap((part) => placeBlock(part, project));
  return placeBareMembers(code, project) ?? placeStatements(code, project) ?? placeAsOnlyTarget(code, project.targets);
}

/** Where indentation makes blocks, a method that is shown without its class reads as a part of the function above it. */
function findMethodAfterFunction(code: string, { syntax, targets }: ProjectFunctions): number | undefined {
  if (PACKS[syntax.language].syntax.blocks === 'braces') return undefined;
  const offered = functionsIn(syntax, code);
  const outermost = new Set(offered.flatMap(({ isNested, names }) => (isNested ? [] : names)));
  const missing = targets
    .flatMap(({ isNested, names }) => (isNested ? [] : names))
    .filter((name) => !outermost.has(name));
  const method = offered.find(({ names }) => names.some((name) => missing.includes(name)));
  const cut = method ? code.lastIndexOf('\n', method.outer.start) : -1;
  return cut > 0 ? cut : undefined;
}

function placeStatements(
  code: string,
  { syntax, known, targets, textOf }: ProjectFunctions,
): Replacement[] | undefined {
  const scopes = unwrap(code, syntax, known, textOf);
  if (scopes) return scopes.flatMap((scoped) => placeInScope(scoped, targets));
  const named = placeByName(code, functionsIn(syntax, code), targets, known);
  return named.length > 0 ? named : undefined;
}

/** New methods go beside the first that is replaced, and other new code goes above its class or object. */
function placeBareMembers(code: string, project: ProjectFunctions): Replacement[] | undefined {
  const { syntax, known, targets, textOf } = project;
  const { members, rest } = splitBareMembers(code, syntax);
  const matches = matchByName(code, members, targets, known);
  if (!matches[0]) return undefined;

  const { file, outer } = matches[0].target;
  const { separator, statementStart } = findMemberPlace(textOf(file), outer, syntax);
  const added = members.filter((member) => !matches.some(({ span }) => span === member));
  const linesOf = ({ outer: { start, end } }: FunctionSpan): string =>
    indentationBefore(code, start) + code.slice(start, end);
  const replaced = matches.map(({ span, target }, index) => {
    const spans = index === 0 ? [span, ...added] : [span];
    return { file: target.file, text: spans.map(linesOf).join(`${separator}\n\n`), ...target.outer };
  });
  if (tokenizeCode(rest, syntax.language).length === 0) return replaced;

  const above = { file, start: statementStart, end: statementStart, text: rest, isInsertion: true };
  return [...replaced, ...(placeStatements(rest, project) ?? [above])];
}

function placeInScope(
  { code, functions, scope, otherwise }: ScopedCode,
  targets: readonly SourceFunction[],
): Replacement[] {
  const targetsInScope = scope.filter((one) => targets.includes(one));
  const named = placeByName(code, functions, targetsInScope, scope);
  if (named.length > 0 || !otherwise) return named;
  return [{ ...otherwise, end: otherwise.start, text: code, isInsertion: true }];
}

/** A broken function may not parse, and is for the build to refuse. */
function placeAsOnlyTarget(code: string, targets: readonly SourceFunction[]): Replacement[] {
  const named = targets.filter(({ names }) => names.some((name) => code.split('(')[0]?.includes(name)));
  const [only, another] = named.length > 0 ? named : targets;
  return only && !another ? [{ file: only.file, text: code, ...only.outer }] : [];
}

function placeByName(
  code: string,
  offered: readonly FunctionSpan[],
  targets: readonly SourceFunction[],
  known: readonly SourceFunction[],
): Replacement[] {
  const matches = matchByName(code, offered, targets, known);
  // What stands between two functions, such as a new helper, goes with the next.
  return matches.map(({ span, target }, index) => {
    const start = matches[index - 1]?.span.outer.end ?? 0;
    const end = index === matches.length - 1 ? code.length : span.outer.end;
    let text = code.slice(start, end);
    const lacksFrame = span.outer.start === span.start && target.outer.start < target.start;
    if (lacksFrame) text = restoreFrame(text, { start: span.start - start, end: span.end - start }, target);
    return { file: target.file, text, ...target.outer };
  });
}

/** Pairs the reply's functions with the project's. A target goes before another function of the same name. */
function matchByName(
  code: string,
  offered: readonly FunctionSpan[],
  targets: readonly SourceFunction[],
  known: readonly SourceFunction[],
): { span: FunctionSpan; target: SourceFunction }[] {
  const taken = new Set<SourceFunction>();
  return offered.flatMap((span) => {
    if (span.isNested) return [];
    const isCandidate = (one: SourceFunction): boolean =>
      !taken.has(one) && one.names.some((name) => span.names.includes(name));
    const overloads = (targets.some(isCandidate) ? targets : known).filter(isCandidate);
    const sameSignature = overloads.find(({ before }) => signature(before) === signature(code.slice(span.outer.start)));
    const target = sameSignature ?? overloads[0];
    if (!target) return [];
    taken.add(target);
    return [{ span, target }];
  });
}

function signature(text: string): string {
  return text.replace(/\s/g, '').split(/[{:]/)[0] as string;
}

/** Puts the target's decorators or assignment around the bare function at `span`. Helpers stay outside them. */
function restoreFrame(text: string, span: Span, target: SourceFunction): string {
  const original = target.before.trimStart();
  const indentation = target.before.slice(0, target.before.length - original.length);
  const lead = original.slice(0, target.start - target.outer.start);
  const opening = reindent(indentation + lead, indentationBefore(text, span.start));
  const closing = original.slice(target.end - target.outer.start);
  const rest = text.slice(span.end).replace(/^;/, '');
  return text.slice(0, span.start) + opening + text.slice(span.start, span.end) + closing + rest;
}
