// How each test framework is made to report its tests, with the project's own options otherwise kept.
import { posix } from 'node:path';
import type { ShellWord } from '../../../lib/shell-sequence.js';
import type { TestStep } from '../../test-steps.js';

export interface Framework extends Pick<TestStep, 'report' | 'results'> {
  name: string;
  /** Given the major version that the project asks for. */
  options(major: number): string;
  /** The option whose pattern chooses tests by their titles. */
  titleOption?: string;
  /** The project's options that give way to ours. The first pattern is for those whose value is the next word. */
  replaces: [withValue: RegExp, alone: RegExp];
}

/** A framework, and which of a command's words starts it. */
export interface FrameworkCall {
  framework: Framework;
  at: number;
}

const RESULTS = '/tmp/results.json';
const NONE = /(?!)/;

export const FRAMEWORKS: readonly Framework[] = [
  {
    name: 'vitest',
    titleOption: '--testNamePattern',
    report: 'jest',
    results: RESULTS,
    options: () => `--run --reporter=json --outputFile=${RESULTS} --coverage.enabled=false --passWithNoTests`,
    replaces: [/^--(reporter|outputFile|bail)$/, /^(--(run|watch|ui|passWithNoTests|coverage(\.\S+)?)|-w)$/],
  },
  {
    name: 'jest',
    titleOption: '--testNamePattern',
    report: 'jest',
    results: RESULTS,
    options: () => `--coverage=false --bail=0 --passWithNoTests --json --outputFile=${RESULTS}`,
    replaces: [/^--outputFile$/, /^(--(coverage|collectCoverage|watch(All)?|bail|json|passWithNoTests)|-b)$/],
  },
  {
    name: 'mocha',
    titleOption: '--grep',
    report: 'tap',
    options: () => '--reporter tap',
    replaces: [/^(-R|--reporter|-O|--reporter-options?)$/, /^(-[bw]|--(bail|watch))$/],
  },
  {
    name: 'ava',
    report: 'tap',
    options: () => '--tap --serial',
    replaces: [NONE, /^(-[tsvw]|--(tap|serial|verbose|watch|fail-fast))$/],
  },
  { name: 'tape', report: 'tap', options: () => '', replaces: [NONE, NONE] },
  { name: 'qunit', report: 'tap', options: () => '--reporter tap', replaces: [/^(-r|--reporter)$/, NONE] },
  {
    name: 'tap',
    report: 'tap',
    options: (major) => `--reporter=tap ${major < 18 ? '--no-coverage' : '--disable-coverage --allow-empty-coverage'}`,
    replaces: [/^(-R|--reporter|--coverage-report)$/, /^(-b|-R\w+|--(bail|100|cov|(check-|show-full-)?coverage))$/],
  },
];

export const NODE_TEST: Framework = {
  name: 'node --test',
  titleOption: '--test-name-pattern',
  report: 'tap',
  options: () => '--test-reporter=tap',
  replaces: [/^--test-reporter(-destination)?$/, /^--(watch|experimental-test-coverage|test-coverage-\w+)$/],
};

/** A script that prints TAP by itself. */
export const TAP_SCRIPT: Framework = { name: 'tap', report: 'tap', options: () => '', replaces: [NONE, NONE] };

export const INTERPRETER = /^(node|tsx|ts-node(-esm)?|babel-node)$/;

/** Also as in `node node_modules/jest/bin/jest.js`, `_mocha` or `ts-mocha`. */
export function findFramework(words: readonly ShellWord[]): FrameworkCall | undefined {
  const values = words.map(({ value }) => value);
  const isInterpreted = INTERPRETER.test(values[0] ?? '');
  if (isInterpreted && values.includes('--test')) return { framework: NODE_TEST, at: 0 };
  const at = isInterpreted ? values.findLastIndex((value) => /node_modules\/.*\bbin\//.test(value)) : 0;
  const program = posix.parse(values[at] ?? '').name.replace(/^(_|ts-)/, '');
  const framework = FRAMEWORKS.find(({ name }) => name === program);
  return framework && { framework, at };
}

export function withoutReplacedOptions(args: readonly ShellWord[], { replaces }: Framework): ShellWord[] {
  const [withValue, alone] = replaces;
  return args.filter(({ value }, index) => {
    const [option = ''] = value.split('=');
    return !withValue.test(option) && !alone.test(option) && !withValue.test(args[index - 1]?.value ?? '');
  });
}
