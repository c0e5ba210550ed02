import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Generous limits: these tests start real sandboxes and compilers, and none of them measures time.
const patience = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    // A test mostly waits for one child process, so two cores can take two.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      { test: { name: 'core', include: ['test/**/*.test.js'], exclude: ['test/shared/**'], ...patience } },
      { test: { name: 'shared', include: ['test/shared/**/*.test.js'], testTimeout: 900_000, hookTimeout: 900_000 } },
    ],
  },
});
