export interface SanitizerFinding {
  sanitizer: 'asan' | 'ubsan' | 'lsan' | 'msan' | 'tsan';
  /** Such as `heap-buffer-overflow`. */
  kind: string;
  /** The first function of the project on the stack, or a file. Never a line number, which a patch would move. */
  where: string;
}

const SANITIZERS: Readonly<Record<string, SanitizerFinding['sanitizer']>> = {
  Address: 'asan',
  UndefinedBehavior: 'ubsan',
  Leak: 'lsan',
  Memory: 'msan',
  Thread: 'tsan',
};

const HEADLINE = /(?:ERROR|WARNING): (Address|UndefinedBehavior|Leak|Memory|Thread)Sanitizer:? (.*)/;
/** The runtimes put the number of the process in a headline. */
const PROCESS = /==\d+== ?(?:ERROR|WARNING)|\(pid=\d+\)/;
/** Interpreters and Go say "runtime error" too. UBSan names a column in compiled code, or adds a stack or a summary. */
const IN_COMPILED_CODE = /\.(?:[ch](?:c|h|pp|xx|\+\+)?|in[cl]|[it]pp|tcc|def|[yl]):\d+:\d+: runtime error: /i;
const AFTER_UBSAN = /^(?:\s*#0 0x[0-9a-f]+ |SUMMARY: UndefinedBehaviorSanitizer)|: note: /;
const UNDEFINED_BEHAVIOUR = /(?:^|[\s/])([^\s/:]{1,200}):\d+(?::\d+)?: runtime error: (.*)/;
const LEAK = /^(?:Direct|Indirect) leak of \d+ byte/;
const FRAME = /^\s*#\d+ (?:0x[0-9a-f]+ )?(?:in )?([^\s(]+)/;
const RUNTIME_FRAME =
  /^(__interceptor_|___interceptor_|__[almt]san|__ubsan|__sanitizer|operator$|(m|c|re)alloc$|strn?dup$|free$)|libsanitizer|compiler-rt|\/lib(a|t|ub|l)san\.so|\/libc\.so|sysdeps\//;

/** The reports of ASan, UBSan, LSan, MSan and TSan in a program's output. Each leak is a finding of its own. */
export function readFindings(output: string, { readsStacks = true } = {}): SanitizerFinding[] {
  if (!/Sanitizer|: runtime error: /.test(output)) return [];
  const findings: SanitizerFinding[] = [];
  let awaitingFrame: SanitizerFinding | undefined;
  let leakHeadline: SanitizerFinding | undefined;
  const lines = output.split('\n').map((whole) => whole.slice(0, 1000));
  for (const [index, line] of lines.entries()) {
    const found = findingIn(line, lines[index + 1] ?? '');
    if (found) {
      // The headline stands for the leaks only if the list of them is cut off.
      if (LEAK.test(line) && leakHeadline === findings.at(-1)) findings.pop();
      leakHeadline = found.sanitizer === 'lsan' && !LEAK.test(line) ? found : undefined;
      findings.push(found);
      if (readsStacks) awaitingFrame = found;
    }
    const frame = awaitingFrame && FRAME.exec(line)?.[1];
    if (awaitingFrame && frame && !RUNTIME_FRAME.test(frame) && !RUNTIME_FRAME.test(line)) {
      if (!frame.startsWith('0x')) awaitingFrame.where = frame;
      awaitingFrame = undefined;
    }
  }
  return findings;
}

function findingIn(line: string, next: string): SanitizerFinding | undefined {
  if (LEAK.test(line)) return { sanitizer: 'lsan', kind: 'leak', where: '' };
  const [, name, headline] = HEADLINE.exec(line) ?? [];
  if (name && headline && PROCESS.test(line)) {
    const kind = name === 'Leak' ? 'leak' : general(headline.split(/ on |: | \(| in /)[0] as string);
    return { sanitizer: SANITIZERS[name] as SanitizerFinding['sanitizer'], kind, where: '' };
  }
  const [, file, message] = UNDEFINED_BEHAVIOUR.exec(line) ?? [];
  return file && message && (IN_COMPILED_CODE.test(line) || AFTER_UBSAN.test(next))
    ? { sanitizer: 'ubsan', kind: general(message.split(': ')[0] as string), where: file }
    : undefined;
}

function general(message: string): string {
  return message
    .replace(/-?\b(0x[0-9a-f]+|\d[\d.e+]*)\b/g, 'N')
    .trim()
    .slice(0, 100);
}

export function describeFinding({ sanitizer, kind, where }: SanitizerFinding): string {
  return `${sanitizer}: ${kind}${where && ` in ${where}`}`;
}

/** The runtime itself cannot start or work on this machine, whatever the program does. */
export function sanitizerIsBroken(output: string): boolean {
  return (
    /Shadow memory range interleaves|Sanitizer: unexpected memory mapping|ReserveShadowMemoryRange failed|LeakSanitizer has encountered a fatal error|ASan runtime does not come first/.test(
      output,
    ) || /(?:AddressSanitizer:DEADLYSIGNAL\s+){5}/.test(output)
  );
}
