import type { Command } from 'commander';
import { addAgent } from './agent.js';
import { addAudit } from './audit.js';
import { addCache } from './cache.js';
import { addCalibrate } from './calibrate.js';
import { addCaseNew } from './case-new.js';
import { addCases } from './cases.js';
import { addCheck } from './check.js';
import { addCompare } from './compare.js';
import { addCompile } from './compile.js';
import { addCorpus } from './corpus/index.js';
import { addDoctor } from './doctor.js';
import { addExperiment } from './experiment.js';
import { addGate } from './gate.js';
import { addGenerate } from './generate.js';
import { addImport } from './import.js';
import { addJudge } from './judge.js';
import { addMine } from './mine.js';
import { addReplay } from './replay.js';
import { addReport } from './report.js';
import { addReview } from './review.js';
import { addRun } from './run.js';
import { addScan } from './scan.js';
import { addScore } from './score.js';
import { addServe } from './serve.js';
import { addShow } from './show.js';
import { addTranscript } from './transcript.js';
import { addWorker } from './worker.js';

/** By their headings in the help. */
export const COMMANDS: Readonly<Record<string, ((program: Command) => void)[]>> = {
  'Judge patches by running them:': [addRun, addShow, addReplay, addGate, addServe, addWorker],
  'Measure them without running them:': [addScore, addCompile, addScan],
  'Ask models and agents:': [addGenerate, addAgent, addTranscript, addJudge, addExperiment],
  'Read the results:': [addReport, addCompare, addCalibrate, addReview],
  'Build a benchmark:': [addCases, addCheck, addAudit, addCaseNew, addMine, addImport, addCorpus],
  'Look after this machine:': [addDoctor, addCache],
};
