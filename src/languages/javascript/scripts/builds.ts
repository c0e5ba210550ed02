import { quote } from '../../../lib/shell.js';
import { splitSequence } from '../../../lib/shell-sequence.js';
import { findCalls, type Scripts } from './expand.js';

const ONLY_CHECKS = /^(?!build|compile|generate).*(lint|check|prettier|spell)/;

/** The command for a script that builds, without the linters that it calls. `run` starts a script. */
export function buildCommand(name: string, scripts: Scripts['own'], run: string): string {
  const commands = splitSequence(scripts.get(name) ?? '');
  const needed = commands.filter(({ words }) => {
    const calls = findCalls(words, scripts);
    return calls.length === 0 || !calls.every((call) => ONLY_CHECKS.test(call.name));
  });
  if (needed.length === commands.length || needed.length === 0) return `${run} ${quote(name)}`;
  const hook = (prefix: string): string[] => (scripts.has(prefix + name) ? [`${run} ${quote(prefix + name)}`] : []);
  return `(${[...hook('pre'), ...needed.map(({ text }) => text), ...hook('post')].join(' && ')})`;
}
