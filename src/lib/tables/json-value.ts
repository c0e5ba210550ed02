import { InputError, messageOf } from '../errors.js';
import type { RawValue } from './json-cursor.js';

export function parseValue({ text, place }: RawValue): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Only a value that failed pays for the second pass.
  }
  const lenient = repair(text);
  try {
    return JSON.parse(lenient);
  } catch (cause) {
    const [, problem = '', position = '0'] =
      /^(.*?)(?: in JSON)?(?: at position (\d+).*)?$/s.exec(messageOf(cause)) ?? [];
    const line = (place.line ?? 1) + lenient.slice(0, Number(position)).split('\n').length - 1;
    throw new InputError(`broken JSON: ${problem.replace(/\s+/g, ' ')}`, { ...place, line }, { cause });
  }
}

/** Python writes a missing value from pandas as a bare `NaN`, and editing by hand leaves trailing commas. */
function repair(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|NaN|-?Infinity|,(?=\s*[}\]])/g, (token) => {
    if (token === '"') inString = !inString;
    if (inString || token === '"' || token.startsWith('\\')) return token;
    return token === ',' ? ' ' : 'null';
  });
}
