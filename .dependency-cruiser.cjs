// A folder may import from the rows below its own, and from no other.
const ROWS = [
  ['cli'],
  ['experiment'],
  ['report'],
  ['gate', 'review'],
  ['agents', 'analysis', 'audit', 'authoring', 'generate', 'hygiene', 'judge', 'importers'],
  ['assay'],
  ['queue'],
  ['store'],
  ['execution'],
  ['metrics', 'compile'],
  ['cases'],
  ['candidates'],
  ['models'],
  ['sandbox', 'stats', 'tables', 'syntax'],
  ['support'],
];

const downwardsOnly = ROWS.flatMap((row, index) =>
  row.map((folder) => ({
    name: `${folder}-imports-downwards`,
    severity: 'error',
    from: { path: `^src/${folder}/` },
    to: { path: '^src/', pathNot: `^src/(${[folder, ...ROWS.slice(index + 1).flat()].join('|')})/` },
  })),
);

module.exports = {
  forbidden: [
    ...downwardsOnly,
    {
      name: 'every-folder-has-a-row',
      severity: 'error',
      from: { path: '^src/' },
      to: { path: '^src/[^/]+/', pathNot: `^src/(${ROWS.flat().join('|')})/` },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    {
      // The next two clean up while the process exits, when nothing can be awaited. The relay runs in the sandbox.
      name: 'only-the-supervisor-starts-processes',
      severity: 'error',
      from: { pathNot: '^src/(sandbox/(supervisor|orphans)|support/files|agents/relay)\\.ts$' },
      to: { path: '^(node:)?child_process$', dependencyTypesNot: ['type-only'] },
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
