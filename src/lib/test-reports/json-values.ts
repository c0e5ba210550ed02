const MOST_TRIES = 50;

/** The JSON objects in a text that start as `opening` does, whatever stands around them. It needs the `g` flag. */
export function findJsonObjects(text: string, opening: RegExp): unknown[] {
  const objects: unknown[] = [];
  let end = 0;
  let misses = 0;
  for (const { index } of text.matchAll(opening)) {
    if (index < end) continue;
    const json = text.slice(index, findEnd(text, index));
    try {
      objects.push(JSON.parse(json));
      end = index + json.length;
    } catch {
      if (++misses > MOST_TRIES) break;
    }
  }
  return objects;
}

/** Where the brace at `start` is closed. */
function findEnd(text: string, start: number): number {
  let depth = 0;
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString && character === '\\') at++;
    else if (isInString && character === '\n') return at;
    else if (!isInString && character === '{') depth++;
    else if (!isInString && character === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}
