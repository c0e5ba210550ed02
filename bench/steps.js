// Counts the sandboxes of this process, and the time of their commands.
import { Sandbox } from '../dist/platform/sandbox/sandbox.js';

const total = { steps: 0, commands: 0 };
let admit = (step) => step();

for (const name of ['run', 'runAndKeep']) {
  const original = Sandbox.prototype[name];
  Sandbox.prototype[name] = async function counted(...args) {
    const step = await admit(() => original.apply(this, args));
    total.steps++;
    total.commands += 1000 * (step.result ?? step).seconds;
    return step;
  };
}

/** In milliseconds. `limit` decides when each step may begin to build its sandbox. */
export async function measure(work, limit = (step) => step()) {
  admit = limit;
  const before = { ...total, started: performance.now(), usage: process.cpuUsage() };
  const value = await work();
  const { user, system } = process.cpuUsage(before.usage);
  return {
    value,
    wall: performance.now() - before.started,
    cpu: (user + system) / 1000,
    steps: total.steps - before.steps,
    commands: total.commands - before.commands,
  };
}
