import { quote } from '../../lib/shell.js';
import { describeFinding, readFindings } from '../../lib/test-reports/sanitizers.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { Behaviour } from './behaviour.js';
import type { Probe, ProbeInput } from './probe.js';

/** What one process did. In a batch it may have answered many inputs before it ended. */
export interface ProbeRun extends Behaviour {
  errors: string;
}

const STAGED = '.patchassay/probe';
const WORK = '/tmp/probe';
const OUTPUT_BYTES = 64 * 1024;
const ANSWERS_BYTES = 16 * 1024 * 1024;
/** Naming a stack's functions takes over ten times as long as the crash. Only a leak is told from others by its stack. */
const WITHOUT_SYMBOLS = 'ASAN_OPTIONS=$ASAN_OPTIONS:symbolize=0; UBSAN_OPTIONS=$UBSAN_OPTIONS:symbolize=0';
/** `timeout` ends with one of these, depending on its maker. */
export const TIMED_OUT = [124, 137];

/** One script that writes them all, because a file for each costs more on the host than most probes take to run. */
export function staged(inputs: readonly ProbeInput[]): Edit[] {
  const lines = inputs.map((input, index) => `printf '${asFormat(input)}' >"$1/${index}"\n`);
  return [{ kind: 'write', path: STAGED, mode: 'file', content: Buffer.from(lines.join('')) }];
}

/** The command that puts the staged inputs into a new folder, each under its number. */
export function unpackCommand(folder: string): string {
  return `mkdir ${folder}; sh -e ${STAGED} ${folder}; rm ${STAGED}`;
}

function asFormat(input: ProbeInput): string {
  const bytes = Buffer.from(input, 'latin1').toString('latin1');
  return bytes.replace(/[^\w ]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
}

/**
 * The shell loop that runs staged inputs in one sandbox. It ends at the first process that runs out of time. A single
 * input is left to the sandbox's own limit, which tries it again alone.
 */
export function driverScript({ run, batch, timeout }: Probe, count: number, detectsLeaks: boolean): string {
  const limit = count > 1 ? `timeout -s KILL ${timeout} ` : '';
  const start = `${limit}sh -c ${quote(batch ?? run ?? '')} </dev/null 2>${WORK}/errors`;
  const ofOne = [
    `cp "$staged/$n" "$INPUT"`,
    `${start} >${WORK}/output; status=$?`,
    `encode ${OUTPUT_BYTES} ${WORK}/output`,
  ];
  const ofBatch = [
    `tail -n +$((n + 1)) ${WORK}/all >"$INPUTS"; : >"$ANSWERS"`,
    `${start} >/dev/null; status=$?`,
    `encode ${ANSWERS_BYTES} "$ANSWERS"`,
    `answered=$(wc -l <"$ANSWERS"); n=$((n + answered))`,
    `[ "$answered" -gt 0 ] && [ $status = 0 ] && n=$((n - 1))`,
  ];
  return [
    `mkdir ${WORK}; staged=${WORK}/staged; ${unpackCommand('"$staged"')}; n=0`,
    batch ? `export INPUTS=${WORK}/inputs ANSWERS=${WORK}/answers` : `export INPUT=${WORK}/input`,
    ...(batch ? [`i=0; while [ $i -lt ${count} ]; do echo "$staged/$i"; i=$((i + 1)); done >${WORK}/all`] : []),
    ...(detectsLeaks ? [] : ['ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0']),
    ...(detectsLeaks || count === 1 ? [] : [WITHOUT_SYMBOLS]),
    'encode() { [ ! -s "$2" ] || head -c "$1" "$2" | base64; echo ,; }',
    `while [ $n -lt ${count} ]; do`,
    ...(batch ? ofBatch : ofOne),
    `encode ${OUTPUT_BYTES} ${WORK}/errors; echo "$status;"`,
    `case $status in ${TIMED_OUT.join('|')}) break;; esac`,
    'n=$((n + 1))',
    'done',
  ].join('\n');
}

/** A record that a limit cut off is left out. */
export function readProbeRuns(stdout: string, detectsLeaks: boolean): ProbeRun[] {
  return stdout
    .split(';')
    .slice(0, -1)
    .map((record) => {
      const [encodedOutput = '', encodedErrors = '', status] = record.split(',');
      const decode = (text: string): string => Buffer.from(text, 'base64').toString('latin1');
      const output = decode(encodedOutput);
      const errors = decode(encodedErrors);
      const report = `${output}\n${errors}`;
      const findings = readFindings(report, { readsStacks: detectsLeaks }).map(describeFinding);
      return { status: Number(status), output, errors, findings };
    });
}

/** A batch's whole lines are its answers. If it failed, or gave none, its end is what the next input did. */
export function answersOf(run: ProbeRun): ProbeRun[] {
  const lines = run.output.split('\n').slice(0, -1);
  const answers = lines.map((output) => ({ status: 0, output, findings: [], errors: '' }));
  return run.status === 0 && lines.length > 0 ? answers : [...answers, { ...run, output: '' }];
}
