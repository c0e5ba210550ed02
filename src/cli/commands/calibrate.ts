import type { Command } from 'commander';
import { addCommand, type StudyFlags, studyOptionsOf, withGroupFlag, withStudyFlags } from '../flags.js';
import { printBlocks, printJson } from '../output.js';

export function addCalibrate(program: Command): void {
  const description = "how well a judge's or a person's labels agree with execution";
  withGroupFlag(withStudyFlags(addCommand(program, 'calibrate', description, 'calibrate labels.csv')))
    .argument('[labels]', 'a table with the columns case, execution and judge (default: the labels in the store)')
    .option('--poc-level', 'count divergent as correct, and a failed build as ineffective')
    .action(async (labels: string | undefined, flags: StudyFlags & { pocLevel?: boolean }) => {
      const { calibrate } = await import('../../features/report/analysis/calibrate.js');
      const calibrations = await calibrate({ ...studyOptionsOf(flags), labels, pocLevel: flags.pocLevel });
      if (flags.json) return calibrations.forEach(printJson);
      const { calibrationBlocks } = await import('../../features/report/sections/calibration.js');
      await printBlocks(calibrations.flatMap(calibrationBlocks));
    });
}
