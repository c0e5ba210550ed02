import type { Command } from 'commander';
import type { Replayed, ReplayOptions } from '../../features/run/replay.js';
import { addCommand, type CommonFlags, wholeNumber } from '../flags.js';
import { indented, paint, print, printJson } from '../output.js';

const SIDES = { vulnerable: 'The vulnerable code', reference: 'The reference fix', candidate: 'This patch' } as const;

const RESULTS: Readonly<Record<Replayed['result'], string>> = {
  'still-vulnerable': 'The patch still shows the flaw.',
  'behaviour-changed': 'The patch behaves otherwise than the reference fix.',
  unusual: 'The patch behaves otherwise than the reference fix, as a sound, stricter fix could on this input.',
  agrees: 'The patch passes on this input.',
  unjudged: 'This input judges no patch: the reference fix fails on it too, or changes it for another reason.',
};

export function addReplay(program: Command): void {
  const description = "run a probe's input on the vulnerable code, the reference fix and one candidate";
  addCommand(program, 'replay', description, 'replay CVE-2019-10795 my-model')
    .argument('<case>', 'its id or alias')
    .argument('<system>', 'a system in the store')
    .option('--sample <n>', 'which sample (default: the first)', wholeNumber(0))
    .option('--input <file>', 'another input than the one that the probe found')
    .option('--suite <suite>', 'where the case is now (default: the suite of the run)')
    .action(async (id: string, system: string, flags: CommonFlags & ReplayOptions) => {
      const { replay } = await import('../../features/run/replay.js');
      const replayed = await replay(id, system, flags);
      if (flags.json) printJson(replayed);
      else describe(replayed);
    });
}

function describe(replayed: Replayed): void {
  print(`${paint('bold', 'Input')}\n${indented(replayed.input)}`);
  for (const [side, title] of Object.entries(SIDES)) {
    const { status, output, errors } = replayed[side as keyof typeof SIDES];
    print(`\n${paint('bold', title)} (${status === null ? 'stopped at a limit' : `exit status ${status}`})`);
    for (const text of [output, errors]) if (text.trim()) print(indented(text));
  }
  print(`\n${RESULTS[replayed.result]}`);
}
