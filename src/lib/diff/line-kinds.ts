// Recognises the lines that give a patch its structure.
import { nameOneFile, readLabel } from './header-names.js';
import type { PatchLine } from './model.js';

export function textAt(lines: readonly PatchLine[], at: number): string {
  return lines[at]?.text ?? '';
}

/** The text of the first line after `at` that is not empty. */
export function nextText(lines: readonly PatchLine[], at: number): string {
  let next = at + 1;
  while (lines[next]?.text === '') next++;
  return textAt(lines, next);
}

export function indentOf(text: string): number {
  return text.search(/[^ ]|$/);
}

export function isBlank(text: string): boolean {
  return text.trim() === '';
}

export function isChange(text: string): boolean {
  return text.startsWith('+') || text.startsWith('-');
}

/** An empty line counts: editors and chat windows trim the space from blank context. */
export function fitsInHunk(text: string): boolean {
  return text === '' || isChange(text) || text.startsWith(' ') || text.startsWith('\\ ');
}

/** A Markdown bullet or rule. */
export function looksLikeMarkdown(text: string): boolean {
  return /^[-+] \S/.test(text) || /^-{3,80}$/.test(text);
}

export function startsHunk(text: string): boolean {
  return text.startsWith('@@');
}

export function startsGitSection(text: string): boolean {
  return text.startsWith('diff --git ');
}

/** The first line of a `git format-patch` mail or of a commit in `git log`. */
export function startsCommit(text: string): boolean {
  return /^(?:From|commit) [0-9a-f]{40,64}(?: |$)/.test(text);
}

export function isBinaryStub(text: string): boolean {
  return text.startsWith('Binary files ') && text.endsWith(' differ');
}

/** What tools such as diff and svn print between files. */
export function isToolOutput(text: string): boolean {
  return /^(?:diff -|Index: |={20}|Only in |Common subdirectories: )/.test(text) || isSubmoduleSummary(text);
}

/** What `git diff --submodule` prints in place of a section. */
export function isSubmoduleSummary(text: string): boolean {
  return /^Submodule .{1,1000} (?:contains \w+ content$|[0-9a-f]{7,64}\.{2,3}[0-9a-f]{7,64})/.test(text);
}

export function hasLabels(lines: readonly PatchLine[], at: number): boolean {
  return textAt(lines, at).startsWith('--- ') && textAt(lines, at + 1).startsWith('+++ ');
}

export function labelsAgree(lines: readonly PatchLine[], at: number): boolean {
  return nameOneFile(readLabel(textAt(lines, at)), readLabel(textAt(lines, at + 1)));
}

/** Removing `-- x` and adding `++ y` also gives `---` and `+++`, so one more sign is needed. */
export function startsPlainSection(lines: readonly PatchLine[], at: number): boolean {
  return hasLabels(lines, at) && (startsHunk(textAt(lines, at + 2)) || labelsAgree(lines, at));
}
