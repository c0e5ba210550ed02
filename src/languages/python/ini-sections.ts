const RUNNER_SECTION = /^\s*\[\s*"?(tool"?\s*[.:]\s*"?pytest|pytest|project\.entry-points\.["']?pytest11)\b/;

export function hasRunnerSections(path: string): boolean {
  return /(^|\/)(setup\.cfg|pyproject\.toml)$/.test(path);
}

/** The patched setup.cfg or pyproject.toml with the original's pytest sections. */
export function restoreRunnerSections(original: string, patched: string): string {
  const sections = (text: string): string[] => text.split(/^(?=[ \t]*\[[^\n=,]*\][ \t]*(?:#.*)?\r?$)/m);
  const ofRunner = (text: string): string[] => sections(text).filter((section) => RUNNER_SECTION.test(section));
  const joined = (parts: string[]): string => parts.map((part) => part.trimEnd()).join('\n');
  const wanted = ofRunner(original);
  if (joined(wanted) === joined(ofRunner(patched))) return patched;
  const others = (text: string): string[] => sections(text).filter((section) => !RUNNER_SECTION.test(section));
  return joined(others(patched)) === joined(others(original))
    ? original
    : `${joined([...others(patched), ...wanted])}\n`;
}
