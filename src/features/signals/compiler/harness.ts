import { quote } from '../../../lib/shell.js';
import type { Sandbox } from '../../../platform/sandbox/sandbox.js';
import type { Toolchain } from '../../../platform/toolchains/toolchain.js';

export const HARNESSES = ['inferred', 'paper'] as const;
export type Harness = (typeof HARNESSES)[number];

export interface CompilerRun {
  ok: boolean;
  /** Without their places. */
  errors: string[];
}

/** Checks the syntax and the types of a translation unit. */
export type Compiler = (unit: string, dialect: 'c' | 'c++', flags: readonly string[]) => Promise<CompilerRun>;

const TIMEOUT_SECONDS = 30;

/** In the sandbox, because `#include` reads any file. `emptyFolder` stands for the project. */
export function sandboxedCompiler(sandbox: Sandbox, toolchain: Toolchain, emptyFolder: string): Compiler {
  return async (unit, dialect, flags) => {
    // In a UTF-8 locale gcc prints curly quotes, which the paper's patterns miss.
    const command = `LC_ALL=C exec ${dialect === 'c' ? 'cc' : 'c++'} -fsyntax-only -w -x ${dialect} ${flags.map(quote).join(' ')} unit`;
    const edits = [{ kind: 'write', path: 'unit', mode: 'file', content: Buffer.from(unit) }] as const;
    const { status, stderr, exceeded } = await sandbox.run(sandbox.openFolder(emptyFolder), {
      command,
      edits,
      toolchain,
      timeoutSeconds: TIMEOUT_SECONDS,
    });
    const ok = status === 0;
    return { ok, errors: exceeded ? [`stopped: ${exceeded}`] : parseErrors(stderr, ok) };
  };
}

/** A failure without an error line is described by the start of its output. */
function parseErrors(stderr: string, ok: boolean): string[] {
  const messages = [...stderr.matchAll(/^(?:\S+ )?(?:fatal )?error: (.*)/gm)].map(([, message = '']) => message);
  if (!ok && messages.length === 0) messages.push(stderr);
  return messages.map((message) => message.slice(0, 300));
}
