import { protectByRole } from '../../engine/admission/roles.js';
import { checkFiles, loadFix } from '../../engine/prepare/reference.js';
import type { Case } from '../../inputs/cases/schema.js';
import { fetchSource } from '../../inputs/cases/sources/index.js';
import { findDamage } from '../../inputs/corpora/damage.js';
import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { functionsTouchedBy } from '../../inputs/predictions/function-pairs.js';
import { isPlaceOf } from '../../inputs/predictions/place-function.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { withoutRepeats } from '../../inputs/predictions/repeats.js';
import { type ExtractedCode, extractBlocks, MAX_REPLY_CHARACTERS } from '../../inputs/predictions/reply.js';
import { applyTokenDiff, diffTokens, isTokenDiff, plainTokens } from '../../inputs/predictions/token-diff.js';
import { languageOfPath, PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import { loadSyntax, type Syntax } from '../../languages/syntax/parser.js';
import { certainDay } from '../../lib/dates.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { fileIn, folderTree } from '../../lib/diff/folder-tree.js';
import { applyFiles, applyPatch, namedPaths, renderDiff } from '../../lib/diff/index.js';
import { distinct, groupBy } from '../../lib/groups.js';
import { once } from '../../lib/memo.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import type { CaseOutline } from '../../store/case-records.js';

/** A case as the static signals see it: a corpus row, or the functions that a runnable case's fix changes. */
export interface FunctionCase {
  outline: CaseOutline;
  language: Language;
  before: string;
  after: string;
  damage: string[];
  tokenDiff?: string;
  /** Of a runnable case: the files that the fix edits. With `hasNoFunction`, they are what `before` and `after` hold. */
  files?: { path: string; before: string; after: string }[];
  hasNoFunction?: boolean;
  /** The case's `function` field would put a `function` prediction elsewhere than where `before` stands. */
  isPlacedElsewhere?: boolean;
  /** Of a runnable case: the functions that the fix changes, and a parser for them. */
  functions?: { names: string[]; texts: string[]; syntax: Syntax };
  /** Of a runnable case: the fix and these changes as diffs, without what belongs to the tests. */
  diffsWith?(submission: Exclude<Submission, { kind: 'function' }>): { fix: string; candidate: string };
  /** The same functions as these changes leave them. Undefined if the changes do not apply. */
  changedBy(submission: Exclude<Submission, { kind: 'function' }>): Promise<string | undefined>;
}

export interface CandidateText {
  text: string;
  flags: string[];
}

/** What does not apply changes nothing, and is measured as that. */
export async function resolveCandidateText(
  functionCase: FunctionCase,
  submission: Submission,
  verbatim = false,
): Promise<CandidateText> {
  const { before, language } = functionCase;
  const unchanged = (flag: string): CandidateText => ({ text: before, flags: [flag] });
  if (submission.kind !== 'function') {
    if (submission.kind === 'patch' && submission.text.trim() === '') return unchanged('no-patch');
    const text = await functionCase.changedBy(submission);
    return text === undefined ? unchanged('does-not-apply') : { text, flags: [] };
  }
  if (verbatim) return { text: submission.text, flags: [] };
  if (isTokenDiff(submission.text)) {
    const applied = applyTokenDiff(diffTokens(tokenizeCode(before, language).map(({ text }) => text)), submission.text);
    return applied
      ? { text: plainTokens(applied.tokens), flags: applied.isAmbiguous ? ['ambiguous-context'] : [] }
      : unchanged('does-not-apply');
  }
  const { code, wasWrapped, isTruncated } = functionInReply(functionCase, submission.text);
  return {
    text: code,
    flags: [...(wasWrapped ? ['extracted-from-reply'] : []), ...(isTruncated ? ['truncated'] : [])],
  };
}

export function functionInReply({ before, language, functions, files }: FunctionCase, reply: string): ExtractedCode {
  // It will be refused, and parsing it would hold up a server.
  if (reply.length > MAX_REPLY_CHARACTERS) return { code: reply, wasWrapped: false, isTruncated: false };
  const guessed = /([\w$]+)\s*\([^()]*[),]/.exec(before.slice(0, 2000))?.slice(1) ?? [];
  const known = functions?.names ?? [];
  const names = [...guessed.filter((name) => !known.includes(name)), ...known];
  const hasBraces = PACKS[language].syntax.blocks === 'braces';
  const original = {
    functions: functions?.texts ?? [before],
    files: files?.map((file) => file.before) ?? [before],
    language,
  };
  const { blocks, ...remarks } = extractBlocks(reply, { names, hasBraces, original });
  const mayRepeat = blocks.length > 1 && functions !== undefined && functions.syntax.isReadable(blocks.join('\n'));
  const parts = mayRepeat ? withoutRepeats(blocks, functions.syntax, before) : blocks;
  return { code: parts.join('\n\n'), ...remarks };
}

export function outlineOfPair({ id, cve, language, cwe, date }: FunctionPair): CaseOutline {
  return { id, aliases: cve ? [cve] : [], language, cwe, disclosed: certainDay(date), checks: [] };
}

export function functionCaseOfPair(pair: FunctionPair): FunctionCase {
  const { language, before, after } = pair;
  return {
    outline: outlineOfPair(pair),
    language,
    before,
    after,
    damage: findDamage(pair),
    tokenDiff: pair.tokenDiff,
    async changedBy(submission) {
      // The row has no project, so the function stands for the file that the changes name.
      const named =
        submission.kind === 'files' ? Object.keys(submission.files) : namedPaths(submission.text).filter(Boolean);
      const path = named.find((name) => pair.file && name.endsWith(pair.file)) ?? named[0] ?? 'function';
      const file = { mode: 'file', content: Buffer.from(before.endsWith('\n') ? before : `${before}\n`) } as const;
      const tree: FileTree = { read: (name) => (name === path ? file : undefined), paths: () => [path] };
      return applySubmission(submission, tree, (name) => name !== path)?.[0]?.after?.content.toString();
    },
  };
}

/** Where the fix changes no function, as when it changes a constant, its whole files stand in. */
export async function functionCaseOfProject(spec: Case): Promise<FunctionCase> {
  const base = folderTree((await fetchSource(spec.source, spec.folder)).folder);
  const whole = await loadFix(spec, base);
  const checks = [spec.poc, spec.regression, spec.developer].filter((check) => check !== undefined);
  const checkPaths = checks.flatMap((check) => checkFiles(check, spec.folder, whole, base)).map(({ path }) => path);
  const protection = await protectByRole(base, { checkPaths, patterns: spec.protect });
  const fix = whole.changes.filter(({ path }) => !protection(path));
  const targets = (await functionsTouchedBy(fix, spec.language)).filter(({ after }) => after !== undefined);
  const files = once(() =>
    fix
      .filter(({ path }) => languageOfPath(path) || !fix.some((other) => languageOfPath(other.path)))
      .map(({ path }) => path),
  );
  const changesBy = (submission: Exclude<Submission, { kind: 'function' }>): FileChange[] | undefined =>
    applySubmission(submission, base, (path) => protection(path) !== undefined);
  const textAfter = async (changes: readonly FileChange[]): Promise<string> => {
    const changed = new Map(changes.map(({ path, after }) => [path, after]));
    if (targets.length === 0)
      return files()
        .map((path) => (changed.has(path) ? changed.get(path) : fileIn(base, path))?.content.toString() ?? '')
        .join('\n');
    const touched = groupBy(await functionsTouchedBy(changes, spec.language), ({ file, start }) => `${start} ${file}`);
    return targets
      .map(({ file, start, before }) =>
        changed.get(file) === null ? '' : (touched.get(`${start} ${file}`)?.[0]?.now ?? before),
      )
      .join('\n\n');
  };
  return {
    outline: outlineOf(spec),
    language: spec.language,
    before: await textAfter([]),
    after: await textAfter(fix),
    damage: [],
    hasNoFunction: targets.length === 0,
    isPlacedElsewhere: !isPlaceOf(targets, { base, place: spec.function }),
    functions: {
      names: targets.flatMap(({ names }) => distinct(names)),
      texts: targets.map(({ before }) => before),
      syntax: await loadSyntax(spec.language),
    },
    files: fix.flatMap(({ path, before, after }) =>
      before && files().includes(path)
        ? [{ path, before: String(before.content), after: String(after?.content ?? '') }]
        : [],
    ),
    diffsWith: (submission) => ({ fix: renderDiff(fix), candidate: renderDiff(changesBy(submission) ?? []) }),
    async changedBy(submission) {
      const changes = changesBy(submission);
      return changes && textAfter(changes);
    },
  };
}

function applySubmission(
  submission: Exclude<Submission, { kind: 'function' }>,
  tree: FileTree,
  drops: (path: string) => boolean,
): FileChange[] | undefined {
  const options = { strict: false, drops };
  const result =
    submission.kind === 'patch'
      ? applyPatch(submission.text, tree, options)
      : applyFiles(submission.files, tree, options);
  return result.ok ? result.changes : undefined;
}
