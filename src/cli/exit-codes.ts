export const EXIT = { done: 0, saidNo: 1, badInput: 2, unscored: 3 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
