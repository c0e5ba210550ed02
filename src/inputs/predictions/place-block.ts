// Finds the functions of the project that one block of a reply replaces.
import { PACKS } from '../../languages/index.js';
import { type FunctionSpan, functionsIn, type Span } from '../../languages/syntax/functions.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import type { Syntax } from '../../languages/syntax/parser.js';
import { type BareMember, findBareMembers, findMemberPlace, withoutMembers } from './bare-members.js';
import { indentationBefore, type SourceFunction } from './function-pairs.js';
import { isMethod, splitModuleCode } from './module-code.js';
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
  return (
    placeWrapped(code, project) ??
    placeBareMembers(code, project) ??
    placeWithModuleCode(code, project) ??
    placeFunctions(code, project) ??
    placeAsOnlyTarget(code, project.targets)
  );
}

function placeWrapped(code: string, { syntax, known, targets, textOf }: ProjectFunctions): Replacement[] | undefined {
  return unwrap(code, syntax, known, textOf)?.flatMap((scoped) => placeInScope(scoped, targets));
}

function placeFunctions(code: string, { syntax, known, targets }: ProjectFunctions): Replacement[] | undefined {
  const named = placeByName(code, functionsIn(syntax, code), targets, known);
  return named.length > 0 ? named : undefined;
}

/** A new member goes with the next that replaces one, or else with the last. */
function placeBareMembers(code: string, project: ProjectFunctions): Replacement[] | undefined {
  const { syntax, known, targets, textOf } = project;
  const members = findBareMembers(code, syntax);
  const methods = members.flatMap(({ method }) => method ?? []);
  const first = matchByName(code, methods, targets, [])[0]?.target;
  if (!first) return undefined;

  const { owner, separator } = findMemberPlace(textOf(first.file), first.outer, syntax);
  const siblings = known.filter(
    ({ file, start, end }) => file === first.file && start > owner.start && end < owner.end,
  );
  const matches = matchByName(code, methods, targets, siblings);
  const ends = matches.map(({ span }) => members.findIndex(({ method }) => method === span) + 1);
  const linesOf = ({ start, end }: BareMember): string =>
    indentationBefore(code, start) + code.slice(start, end).replace(/,$/, '');
  const replaced = matches.map(({ target }, index) => {
    const group = members.slice(ends[index - 1], index === matches.length - 1 ? undefined : ends[index]);
    return { file: target.file, text: group.map(linesOf).join(`${separator}\n\n`), ...target.outer };
  });
  return [...replaced, ...placeOutside(withoutMembers(code, members), first, project)];
}

function placeWithModuleCode(code: string, project: ProjectFunctions): Replacement[] | undefined {
  const { syntax, known, targets } = project;
  const method = targets.find(isMethod);
  if (!method || PACKS[syntax.language].syntax.blocks === 'braces') return undefined;
  const parts = splitModuleCode(code, syntax, project);
  const replaced = parts && placeFunctions(parts.members, project);
  if (!parts || !replaced) return undefined;

  const outside = {
    ...project,
    known: known.filter((one) => !isMethod(one)),
    targets: targets.filter((one) => !isMethod(one)),
  };
  return [...replaced, ...placeOutside(parts.module, replaced[0] ?? method, outside)];
}

/** Code that replaces no function goes above the class or object of the method. */
function placeOutside(code: string, method: Span & { file: string }, project: ProjectFunctions): Replacement[] {
  const { syntax, textOf } = project;
  if (tokenizeCode(code, syntax.language).length === 0) return [];
  const start = findMemberPlace(textOf(method.file), method, syntax).statementStart;
  return placeFunctions(code, project) ?? [{ file: method.file, start, end: start, text: code, isInsertion: true }];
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
