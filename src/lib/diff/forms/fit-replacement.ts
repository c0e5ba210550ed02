// SEARCH text is often quoted without its indentation, or is only a part of a line. The tools that ask for it allow both.
import { endingOf, splitLines, withoutEnding } from '../bytes.js';
import type { Spend } from '../limits.js';
import { isBlank } from '../line-kinds.js';
import type { Hunk, HunkLine, HunkReading } from '../model.js';
import { newSide, oldSide } from '../parse-hunk.js';
import { PatchRefused } from '../result.js';

/** The block's hunk, in whole lines of the file. One that matches as it is, or in no way, stays as it is. */
export function fitReplacement(hunk: Hunk, content: Buffer, spend: Spend): Hunk {
  const [reading, another] = hunk.readings;
  if (!reading || another) return hunk;
  const search = oldSide(reading.lines).map((line) => withoutEnding(line.bytes));
  if (search.length === 0) return hunk;
  const file = splitLines(content.toString('latin1')).map(withoutEnding);
  spend(file.length);

  const indents = missingIndents(search, file, spend);
  if (indents.includes('')) return hunk;
  const fitted = indents.length > 0 ? indents.map((indent) => reindent(reading, indent)) : widen(reading, file, spend);
  if (fitted.length > 1) {
    const detail = `block at line ${hunk.line}: it is ambiguous: its SEARCH text is in the file more than once`;
    throw new PatchRefused('does-not-apply', detail);
  }
  return fitted.length === 1 ? { ...hunk, readings: fitted } : hunk;
}

/** Each indentation that makes all of the lines match somewhere. More than two are never needed. */
function missingIndents(search: readonly string[], file: readonly string[], spend: Spend): string[] {
  const first = search.findIndex((text) => !isBlank(text));
  const firstText = search[first] ?? '';
  const indents = new Set<string>();
  for (const [at, text] of file.entries()) {
    const indent = text.slice(0, text.length - firstText.length);
    if (!text.endsWith(firstText) || !/^[ \t]*$/.test(indent)) continue;
    spend(search.length);
    if (search.every((line, index) => file[at - first + index] === indented(line, indent))) indents.add(indent);
  }
  return indents.has('') ? [''] : [...indents].slice(0, 2);
}

function indented(text: string, indent: string): string {
  return withoutEnding(text) === '' ? text : indent + text;
}

function reindent({ lines }: HunkReading, indent: string): HunkReading {
  const moved = lines.map((line) => ({ ...line, bytes: indented(line.bytes, indent) }));
  return { lines: moved, repairs: ['restored-indentation'] };
}

/** Where one line replaces one, and whole words of a longer line match it, the rest of that line is put around both. */
function widen({ lines }: HunkReading, file: readonly string[], spend: Spend): HunkReading[] {
  const [old, ...moreOld] = oldSide(lines);
  const [current, ...moreNew] = newSide(lines);
  if (!old || !current || moreOld.length + moreNew.length > 0) return [];
  const part = withoutEnding(old.bytes);
  const readings: HunkReading[] = [];
  for (const text of file) {
    for (let at = text.indexOf(part); at >= 0 && readings.length < 2; at = text.indexOf(part, at + 1)) {
      spend(1 + part.length / 16);
      if (splitsWord(text, at) || splitsWord(text, at + part.length)) continue;
      const whole = (line: HunkLine): HunkLine => {
        const bytes = text.slice(0, at) + withoutEnding(line.bytes) + text.slice(at + part.length);
        return { ...line, bytes: bytes + endingOf(line.bytes) };
      };
      readings.push({ lines: lines.map(whole), repairs: ['matched-part-of-line'] });
    }
  }
  return readings;
}

function splitsWord(text: string, at: number): boolean {
  return at > 0 && /^\w\w$/.test(text.slice(at - 1, at + 1));
}
