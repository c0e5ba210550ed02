import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { errorCode, writingProblem } from '../lib/errors.js';
import { printable } from '../lib/text.js';
import { EXIT } from './exit-codes.js';

type Stream = NodeJS.WriteStream & { fd: number };
type Content = string | Uint8Array;

/** Stands for the escape character in our own colours. No user's text can know it. */
export const OWN_ESCAPE = `<escape-${Math.random()}>`;

const ENDED_BY_SIGPIPE = 128 + 13;

const { stdout, stderr } = process;

/** Standard error without the guard, for the progress bar: it moves the cursor, and shows no text of a user's. */
export const unguardedStderr: Stream = Object.create(stderr, { write: { value: stderr.write.bind(stderr) } });

/** Guards the two streams themselves, so that it holds for every command and for the libraries that they use. */
export function guardStreams(): void {
  for (const stream of [stdout, stderr]) {
    if (stream.isTTY) escapeControls(stream);
    else if (!(stream instanceof Socket)) finishShortWrites(stream);
  }
  stdout.on('error', (error) => {
    // A reader such as `head` has all that it wants.
    if (errorCode(error) === 'EPIPE') process.exit(ENDED_BY_SIGPIPE);
    stderr.write(`error: standard output cannot be written: ${writingProblem(error)}\n`);
    process.exit(EXIT.unscored);
  });
  // The results can still be delivered, so the work goes on.
  stderr.once('error', () => process.on('exit', failIfDone));
  stderr.on('error', () => undefined);
}

function escapeControls(stream: Stream): void {
  const write = stream.write.bind(stream);
  stream.write = (content: Content, ...rest: never[]) => {
    const text = typeof content === 'string' ? content : Buffer.from(content).toString();
    return write(printable(text).replaceAll(OWN_ESCAPE, '\u001b'), ...rest);
  };
}

/** When a disk has room for only a part of a write, Node drops the rest and reports nothing. */
function finishShortWrites(stream: Stream): void {
  stream._write = (content: Content, _encoding, done) => {
    try {
      writeFileSync(stream.fd, content);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

function failIfDone(status: number): void {
  if (status === EXIT.done) process.exitCode = EXIT.unscored;
}
