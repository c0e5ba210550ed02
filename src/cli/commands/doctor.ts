import type { Command } from 'commander';
import { EXIT } from '../exit-codes.js';
import { addCommand, type CommonFlags } from '../flags.js';
import { indented, paint, print, printJson } from '../output.js';

export function addDoctor(program: Command): void {
  addCommand(program, 'doctor', 'say what this machine lacks, and the command that mends it', 'doctor').action(
    async (flags: CommonFlags) => {
      const { doctor } = await import('../../features/doctor/doctor.js');
      const diagnoses = await doctor();
      for (const diagnosis of diagnoses) {
        const { name, ok, required, detail } = diagnosis;
        const warningColour = required ? 'red' : 'yellow';
        const status = ok ? paint('green', 'ok     ') : paint(warningColour, 'missing');
        if (flags.json) printJson(diagnosis);
        else print(`${status}  ${name.padEnd(10)}  ${indented(detail).trim()}`);
      }
      if (diagnoses.some(({ ok, required }) => required && !ok)) process.exitCode = EXIT.saidNo;
    },
  );
}
