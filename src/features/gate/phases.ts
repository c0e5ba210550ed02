/** Every phase of the gate, in their order, with what it does. */
export const PHASES = {
  reading: 'reading the commits',
  installing: "installing the base's tools and packages",
  controls: 'building the base and running its tests',
  regression: "running the base's tests on the branch",
  evidence: "running the branch's tests on both sides",
  expectations: "running the branch's versions of the tests that fail",
  undoing: 'undoing parts of the fix',
  drafting: 'asking the model for a test',
  challenge: "challenging the branch's tests",
  hunks: 'looking for hunks that no test needs',
  probe: 'running the probe',
} as const;

export type GatePhase = keyof typeof PHASES;

/** Called when a phase starts. The one before it has then ended. */
export type EnterPhase = (phase: GatePhase) => void;
