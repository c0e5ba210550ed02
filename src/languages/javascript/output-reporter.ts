import type { Attachment, Reporter, ReporterContext } from '../reporter.js';

/**
 * Node's runners write their reports to the standard output that they share with the program. This leaves that stream
 * to the runner, and sends what the project's code writes there to the channel. The call stack tells who writes.
 */
export const outputReporter: Reporter = { formats: ['tap', 'junit', 'jest', 'steps'], attach };

function attach(context: ReporterContext): Attachment {
  return {
    files: { 'reporter.cjs': preloadSource(context) },
    variables: {
      NODE_OPTIONS: `--require ${context.folder}/reporter.cjs $NODE_OPTIONS`,
      // The shell that started the command still has the check's own output, whatever the command redirects.
      PATCHASSAY_OUTPUT: '/proc/$PPID/fd/1',
    },
  };
}

/** In syntax that old versions of Node know, since an image may hold one. */
function preloadSource({ channel, project, changedPaths }: ReporterContext): string {
  return String.raw`'use strict';
const { openSync, writeSync, closeSync, fstatSync, statSync } = require('fs');
const { stringify } = JSON;
const PROJECT = ${JSON.stringify(`${project}/`)};
const CHANGED = new Set(${JSON.stringify(changedPaths.map((path) => `${project}/${path}`))});
const RUNNER = /\/node_modules\/(mocha|tape|tap|libtap|@tapjs|ava|jest[\w-]*|@jest|vitest|@vitest)\//;
const { log, error } = console;
let hasRunner = false;

// A test may start the program and read what it prints. That output is left alone.
function isTheChecksOutput(descriptor) {
  try {
    const [own, checks] = [fstatSync(descriptor), statSync(process.env.PATCHASSAY_OUTPUT)];
    return own.ino === checks.ino && own.dev === checks.dev;
  } catch (_unknown) {
    return false;
  }
}

function callingFiles() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  // These do not throw where a program has frozen Error.
  Reflect.set(Error, 'prepareStackTrace', (_error, frames) => frames);
  Reflect.set(Error, 'stackTraceLimit', 40);
  const frames = new Error().stack;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return Array.isArray(frames) ? frames.map((frame) => String(frame.getFileName()).replace('file://', '')) : [];
}

function isTheProgramWriting(text) {
  const isOfProject = (file) => file.startsWith(PROJECT) && !file.includes('/node_modules/');
  const writer = callingFiles().find((file) => RUNNER.test(file) || isOfProject(file));
  if (writer === undefined || RUNNER.test(writer)) {
    hasRunner = hasRunner || /^(TAP version \d|1\.\.\d|(not )?ok \d)/.test(text);
    return false;
  }
  // Without a runner, a test script prints the results itself.
  return hasRunner || (CHANGED.has(writer) && writer !== process.argv[1]);
}

// It fails under a test that replaces the file system. The text then stays where it was.
function record(text) {
  try {
    const descriptor = openSync(${JSON.stringify(channel)}, 'a');
    writeSync(descriptor, '\x1e{"output":' + stringify(text) + '}\n');
    closeSync(descriptor);
    return true;
  } catch (_unwritable) {
    return false;
  }
}

function separate(stream) {
  const original = stream.write;
  stream.write = function write(chunk, ...rest) {
    // Through a test's own wrapper, the runner's writes would look like the test's.
    const isWrapped = stream.write !== write || console.log !== log || console.error !== error;
    const text = chunk instanceof Uint8Array ? Buffer.from(chunk).toString() : chunk;
    const isTaken = !isWrapped && typeof text === 'string' && isTheProgramWriting(text) && record(text);
    return original.call(this, isTaken ? '' : chunk, ...rest);
  };
}

if (isTheChecksOutput(1)) separate(process.stdout);
if (isTheChecksOutput(2)) separate(process.stderr);
// Node's realpath stops following links while the last file that anyone asked about is a pipe.
statSync('/');
`;
}
