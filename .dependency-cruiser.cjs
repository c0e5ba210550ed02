// A top folder may import from those after it, and from no other.
const LAYERS = ['cli', 'features', 'runtime', 'store', 'engine', 'inputs', 'languages', 'platform', 'lib'];

const downwardsOnly = LAYERS.map((layer, index) => ({
  name: `${layer}-imports-downwards`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${LAYERS.slice(index).join('|')})/` },
}));

module.exports = {
  forbidden: [
    ...downwardsOnly,
    {
      name: 'every-folder-is-a-layer',
      severity: 'error',
      from: { path: '^src/' },
      to: { path: '^src/[^/]+/', pathNot: `^src/(${LAYERS.join('|')})/` },
    },
    {
      name: 'features-meet-at-their-index',
      severity: 'error',
      from: { path: '^src/features/([^/]+)/' },
      to: { path: '^src/features/', pathNot: ['^src/features/$1/', '^src/features/[^/]+/index\\.ts$'] },
    },
    {
      // What a language's pack loads on demand may use the list of packs, which is whole by then.
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
    {
      // The next two clean up while the process exits, when nothing can be awaited. The relay runs in the sandbox.
      name: 'one-place-starts-processes',
      severity: 'error',
      from: { pathNot: '^src/(platform/host/(process-group|orphans)|lib/files|features/agents/relay)\\.ts$' },
      to: { path: '^(node:)?child_process$', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'one-place-chooses-a-sandbox-back-end',
      severity: 'error',
      from: { pathNot: '^src/platform/sandbox/(bubblewrap/|choose-backend\\.ts$)' },
      to: { path: '^src/platform/sandbox/bubblewrap/' },
    },
    {
      name: 'one-place-opens-a-sandbox',
      severity: 'error',
      from: { pathNot: '^src/runtime/executor/open-sandbox\\.ts$' },
      to: { path: '^src/platform/sandbox/sandbox\\.ts$', dependencyTypesNot: ['type-only'] },
    },
    { name: 'no-development-dependency', severity: 'error', from: {}, to: { dependencyTypes: ['npm-dev'] } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
