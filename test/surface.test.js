import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMANDS } from '../dist/cli/commands/index.js';
import * as library from '../dist/index.js';
import { ROOT } from './support/workspace.js';

function allCommands() {
  const program = new Command('patchassay');
  for (const add of Object.values(COMMANDS).flat()) add(program);
  const below = (command) => command.commands.flatMap((one) => [one, ...below(one)]);
  return below(program).filter((command) => command.options.length > 0);
}
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

test('the library exports these, and a release may only add to them', () => {
  expect(Object.keys(library).sort()).toEqual([
    ...[
      'InputError',
      'MachineError',
      'agent',
      'audit',
      'cache',
      'calibrate',
      'check',
      'compare',
      'compareWithExpected',
      'compile',
      'corpusContext',
    ],
    ...['corpusOverlap', 'doctor', 'experiment', 'gate', 'generate', 'importSuite', 'initGate', 'judge', 'lintCorpus'],
    ...[
      'listCases',
      'mine',
      'newCase',
      'replay',
      'report',
      'review',
      'robustness',
      'run',
      'sampleCorpus',
      'scan',
      'score',
      'serve',
      'show',
    ],
    ...['splitCorpus', 'transcript', 'transformCorpus', 'worker'],
  ]);
});

test.each(allCommands().map((command) => [nameOf(command), command]))(
  '%s has --store, --json and an example with its own flags',
  (name, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const example = help.slice(help.indexOf('Example:'));
    expect(example).toContain(name);
    expect(command.options.map(({ long }) => long)).toEqual(
      expect.arrayContaining(['--store', '--json', ...(example.match(/(?<= )--[a-z-]+/g) ?? [])]),
    );
  },
);

test('every released command and flag is still there', () => {
  const commands = new Map(allCommands().map((command) => [nameOf(command), command]));
  const lines = readFileSync(join(ROOT, 'test/released-flags.txt'), 'utf8').trim().split('\n');
  for (const [name, flags] of lines.map((line) => line.split(': '))) {
    const present = commands.get(name)?.options.flatMap(({ short, long }) => [short, long]);
    expect(present, name).toEqual(expect.arrayContaining(flags.split(' ')));
  }
});

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

test.each(PAGES)('the links and the flags in %s exist', (page) => {
  const textOf = (file) => readFileSync(join(ROOT, file), 'utf8');
  const anchorsOf = (file) =>
    [...textOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor !== '' && !anchorsOf(file).includes(anchor));
  });
  const commands = allCommands().reverse();
  const unknown = (textOf(page).match(/patchassay [a-z][^`#\n]*/g) ?? []).flatMap((line) => {
    const command = commands.find((one) => `${line} `.startsWith(`${nameOf(one)} `));
    const flags = command ? (line.replace(/'[^']*'|"[^"]*"/g, '').match(/(?<= )--[a-z-]+/g) ?? []) : [];
    return flags.filter((flag) => flag !== '--help' && !command.options.some(({ long }) => long === flag));
  });
  expect([...broken.map(([link]) => link), ...unknown]).toEqual([]);
});
