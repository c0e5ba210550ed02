import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Generous limits: these tests start real sandboxes and compilers, and none of them measures time.
const patience = { testTimeout: 180_000, hookTimeout: 180_000 };

// They need no outside data either. They run with the second set, so that `npm test` ends within ten minutes on two cores.
const LONG = [
  'test/audit/*.test.js',
  'test/authoring/{case-new,mine}.test.js',
  'test/faults/queue.test.js',
  'test/gate/{advice,ecosystems,repositories,verdicts}.test.js',
  'test/hygiene/transforms.test.js',
  'test/json-fields/*.test.js',
  'test/models/{agent,generate}.test.js',
  'test/rules/{harmless-noise,one-admission,witness}.test.js',
];

export default defineConfig({
  test: {
    // A test mostly waits for one child process, so two cores can take two.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      { test: { name: 'core', include: ['test/**/*.test.js'], exclude: ['test/shared/**', ...LONG], ...patience } },
      {
        test: {
          name: 'shared',
          include: ['test/shared/**/*.test.js', ...LONG],
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
