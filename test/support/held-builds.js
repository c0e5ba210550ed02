// A build that waits until the test lets it go, so that a test can act while work is under way and measure no time.
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { diffOf, textCase } from './cases.js';

export const PATIENTLY = { timeout: 120_000 };

/** Its build runs `wait.sh`, which holds `script` on the base. */
export function holdableCase(spec = {}, script = '') {
  const build = { build: 'sh wait.sh; true', build_timeout: 170, developer: undefined };
  return textCase({ ...build, ...spec }, { 'project/wait.sh': `true\n${script}` });
}

/** A `sleep` with an argument of its own, by which its processes are found. */
export function createHold() {
  const seconds = `900.${randomInt(1e9)}`;
  const script = `exec sleep ${seconds}\n`;
  const isHeld = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  const processes = () => readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isHeld(name));
  return {
    script,
    /** Added to a patch, it makes the build of `holdableCase` wait. */
    diff: diffOf({ 'wait.sh': 'true\n' }, { 'wait.sh': `true\n${script}` }),
    processes,
    reached: () => expect.poll(processes, PATIENTLY).toHaveLength(1),
    ended: () => expect.poll(processes, PATIENTLY).toHaveLength(0),
    release() {
      for (const pid of processes()) process.kill(Number(pid), 'SIGTERM');
    },
  };
}
