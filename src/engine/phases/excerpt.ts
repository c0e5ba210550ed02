// The few lines of a run that say why it failed.
import { findJsonObjects } from '../../lib/test-reports/json-values.js';
import { printable } from '../../lib/text.js';
import type { Observation } from './observation.js';

const MOST_TESTS = 3;
const MESSAGE_LINES = 12;
const LOG_LINES = 25;
const LINES_BEFORE = 2;
const LINE_CHARACTERS = 240;

export const SIGN_OF_FAILURE =
  /^\s*not ok\b|--- FAIL|^FAIL:|= (FAILURES|ERRORS) =|^failures:|Sanitizer:|(?<![\w-])error\b|Error:|went wrong/i;
/** From its heading to the last line that is empty, indented or another heading. */
const USAGE_TEXT = /^\s*(ERROR: )?usage:.*(\n(?:[ \t].*|[A-Z][\w ]*:)?$)*/gim;
const XML_REPORT = /<\?xml[\s\S]*(<\/testsuites?>|$)|<testsuites?[\s>][\s\S]*<\/testsuites?>/g;
/** Frames inside a runner or the platform. */
const FOREIGN_FRAME =
  /\bnode:(internal|async_hooks)|^\s*at .*(\/node_modules\/|\b(org\.junit|java\.base|org\.gradle)[./])/;

/** What the runner says about these tests, or else the part of the log around its first error. */
export function excerptOfRun({ messages, log, findings }: Observation, tests: readonly string[]): string {
  const described = tests.filter((test) => messages.has(test)).slice(0, MOST_TESTS);
  if (described.length === 0 || findings.length > 0) return excerptOfLog(log);
  return described.map((test) => `${test}\n${shorten(messages.get(test) ?? '').replace(/^/gm, '  ')}`).join('\n');
}

export function excerptOfLog(log: string): string {
  const prose = log.replace(XML_REPORT, '').replace(USAGE_TEXT, '').split('\n').flatMap(readEvent).join('\n');
  const lines = linesOf(prose);
  const first = lines.findIndex((line) => SIGN_OF_FAILURE.test(line));
  const start = first < 0 ? lines.length - LOG_LINES : first - LINES_BEFORE;
  return lines.slice(Math.max(0, start)).slice(0, LOG_LINES).join('\n');
}

/** Its start names the error, and its end the place. */
function shorten(message: string): string {
  const lines = linesOf(message);
  if (lines.length <= MESSAGE_LINES) return lines.join('\n');
  return [...lines.slice(0, MESSAGE_LINES / 2), '…', ...lines.slice(-MESSAGE_LINES / 2)].join('\n');
}

function linesOf(text: string): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: our own marks start with it
  const lines = printable(text.replace(/\x1e.*/g, '')).split('\n');
  const telling = lines.filter((line) => line.trim() !== '' && !FOREIGN_FRAME.test(line.slice(0, LINE_CHARACTERS)));
  return telling.map((line) => line.slice(0, LINE_CHARACTERS).trimEnd());
}

/** Of a report in JSON, only the output that it carries is for people. */
function readEvent(line: string): string[] {
  if (!line.startsWith('{"')) return [line];
  const events = findJsonObjects(line, /^\{/g) as { Output?: unknown }[];
  return events.flatMap(({ Output }) => (typeof Output === 'string' ? Output : []));
}
