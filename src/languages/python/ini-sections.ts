const RUNNER_SECTION = /^\s*\[\s*"?(tool"?\s*[.:]\s*"?pytest|pytest|project\.entry-points\.["']?pytest11)\b/;
const SECTION_START = /^(?=[ \t]*\[[^\n=,]*\][ \t]*(?:#.*)?\r?$)/m;

/** The patched file with the original's pytest sections. */
export function restoreRunnerSections(original: string, patched: string): string {
  const before = splitSections(original);
  const after = splitSections(patched);
  if (joined(before.ofRunner) === joined(after.ofRunner)) return patched;
  if (joined(before.others) === joined(after.others)) return original;
  return `${joined([...after.others, ...before.ofRunner])}\n`;
}

function splitSections(text: string): { ofRunner: string[]; others: string[] } {
  const sections = text.split(SECTION_START);
  return {
    ofRunner: sections.filter((section) => RUNNER_SECTION.test(section)),
    others: sections.filter((section) => !RUNNER_SECTION.test(section)),
  };
}

function joined(sections: readonly string[]): string {
  return sections.map((section) => section.trimEnd()).join('\n');
}
