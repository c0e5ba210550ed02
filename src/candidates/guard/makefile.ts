interface Rule {
  targets: string[];
  /** Line numbers, from 0; `end` is the first line after the recipe. */
  start: number;
  end: number;
}

export function isMakefile(path: string): boolean {
  return /(^|\/)(GNUmakefile|[Mm]akefile)$|\.mk$/.test(path);
}

/** The targets that shell commands hand to make. */
export function makeTargetsIn(commands: readonly string[]): string[] {
  return commands.flatMap((command) =>
    [...command.matchAll(/\bg?make\b([^;&|<>\n]*)/g)].flatMap(([, words = '']) =>
      words
        .replace(/-[Cf]\s+\S+/g, '')
        .split(/\s+/)
        .filter((word) => /^[A-Za-z][\w-]*$/.test(word)),
    ),
  );
}

/** The text of the rules for these targets. */
export function rulesText(makefile: string, targets: readonly string[]): string {
  const lines = makefile.split('\n');
  return rulesFor(lines, targets)
    .flatMap(({ start, end }) => lines.slice(start, end))
    .join('\n');
}

/** Puts the original's rules for these targets in place of the patched file's. */
export function restoreRules(original: string, patched: string, targets: readonly string[]): string {
  const [originalLines, lines] = [original.split('\n'), patched.split('\n')];
  const wanted = rulesFor(originalLines, targets).map(({ start, end }) => originalLines.slice(start, end));
  const found = rulesFor(lines, targets);
  // From the end, so that earlier line numbers hold; one for one, so that a rule stays inside its `ifeq`.
  for (const [index, { start, end }] of [...found.entries()].reverse())
    lines.splice(start, end - start, ...(wanted[index] ?? []));
  const lost = wanted.slice(found.length).flat();
  return [...lines, ...lost, ...(lost.length > 0 ? [''] : [])].join('\n');
}

function rulesFor(lines: readonly string[], targets: readonly string[]): Rule[] {
  const rules: Rule[] = [];
  for (let start = 0; start < lines.length; ) {
    const head = /^([^\s#=:][^#=:]{0,500})::?(?!=)/.exec(lines[start] as string);
    let end = start + 1;
    for (let next = end; next < lines.length; next++) {
      const line = lines[next] as string;
      if (/\\\r?$/.test(lines[next - 1] as string) || (head && line.startsWith('\t'))) end = next + 1;
      else if (!head || !/^\s*(#|$)/.test(line)) break;
    }
    if (head) rules.push({ targets: (head[1] as string).trim().split(/\s+/), start, end });
    start = end;
  }
  return rules.filter((rule) => rule.targets.some((target) => targets.includes(target)));
}
