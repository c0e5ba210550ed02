// To record a new command or field from a built release, or from this checkout:
//   PATCHASSAY_RECORD_FROM=path/to/dist/cli/main.js npx vitest run test/json-fields
// Recording only adds to released-json-fields.yaml, so it cannot hide a breaking change.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { COMMANDS } from '../../dist/cli/commands/index.js';
import { KEYS } from '../support/providers.js';
import { ROOT, workspace } from '../support/workspace.js';
import { findBreakingChanges, listFields } from './fields.js';
import { SCENARIOS } from './scenarios.js';

const FILE = join(ROOT, 'test/released-json-fields.yaml');
const RECORD_FROM = process.env.PATCHASSAY_RECORD_FROM;
const readReleased = () => parseDocument(readFileSync(FILE, 'utf8'));
const commandOf = (sampleName) => sampleName.split(',')[0];

/** Resolves to the fields and the output of each sample, by its name. */
async function runScenario(scenario) {
  const user = workspace({ env: KEYS, cli: RECORD_FROM && resolve(RECORD_FROM) });
  const samples = new Map();
  const sample = async (name, args, { meanwhile, ...options } = {}) => {
    const words = `${commandOf(name)} ${args} --json`.split(' ').filter(Boolean);
    const running = user.start(words, options);
    await meanwhile?.(running);
    const { rows, stdout, stderr } = await running.ended;
    samples.set(name, { fields: listFields(commandOf(name), rows), output: stderr + stdout.slice(0, 2000) });
    return rows;
  };
  await scenario({ user, sample });
  return samples;
}

function recordNewFields(samples) {
  const released = readReleased();
  for (const [name, { fields }] of samples)
    for (const [path, types] of Object.entries(fields))
      if (!released.hasIn([name, path])) released.setIn([name, path], types);
  writeFileSync(FILE, released.toString());
}

function listCommands() {
  const program = new Command('patchassay');
  for (const add of Object.values(COMMANDS).flat()) add(program);
  const namesBelow = (parent) =>
    parent.commands.flatMap((command) => {
      const isOnlyAGroup = command.commands.length > 0 && command.options.length === 0;
      const below = namesBelow(command).map((name) => `${command.name()} ${name}`);
      return isOnlyAGroup ? below : [command.name(), ...below];
    });
  return namesBelow(program);
}

describe('with --json', () => {
  const samples = new Map();
  for (const scenario of SCENARIOS)
    beforeAll(async () => {
      const own = await runScenario(scenario);
      if (RECORD_FROM) recordNewFields(own);
      for (const [name, sample] of own) samples.set(name, sample);
    });

  test.each(Object.entries(readReleased().toJS()))(
    '%s: every released field keeps its name and type',
    (name, released) => {
      const { fields, output } = samples.get(name) ?? { fields: {}, output: 'no scenario has this sample' };
      expect(findBreakingChanges(released, fields), output).toEqual([]);
    },
  );

  test('the fields of every command and of every sample are recorded', () => {
    const recorded = Object.keys(readReleased().toJS());
    expect(new Set(recorded.map(commandOf))).toEqual(new Set(listCommands()));
    expect(new Set(recorded)).toEqual(new Set(samples.keys()));
  });
});

describe('a line of `check`', () => {
  const line = { case: 'A', tests: [{ runs: 1 }, { runs: 2, why: 'flaky' }], toolchain: { gcc: '12' } };
  test.each([
    ['may gain a field', { added: 1 }, []],
    ['may name other tools', { toolchain: { clang: '17' } }, []],
    ['may always have a field that was optional', { tests: [{ runs: 1, why: 'flaky' }] }, []],
    ['may not lose a nested field', { tests: [{ runs: 1 }] }, ['tests[].why is gone']],
    ['may not change a type', { case: null }, ['case was string, and is null']],
    ['may not change the type of a version', { toolchain: { gcc: 12 } }, ['toolchain.* was string, and is number']],
    [
      'may not make a field optional',
      { tests: [{ runs: 1 }, { why: 'flaky' }] },
      ['tests[].runs was number, and is absent | number'],
    ],
  ])('%s', (_title, change, expected) => {
    const changed = listFields('check', [{ ...line, ...change }]);
    expect(findBreakingChanges(listFields('check', [line]), changed)).toEqual(expected);
  });
});
