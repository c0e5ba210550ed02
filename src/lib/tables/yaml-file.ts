import { type Document, isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { InputError, messageOf, type Place } from '../errors.js';
import { readText } from './text-file.js';

type Path = readonly PropertyKey[];

export interface YamlFile<T> {
  value: T;
  /** An error that names the line of this field. */
  mistake(path: Path, problem: string): InputError;
}

const MAX_CHARACTERS = 1_000_000;

/** Reads a YAML file against a schema. Only the values of `numberKeys` are numbers: `1.10` and `true` stay as typed. Errors name it `file`. */
export async function readYaml<T>(
  path: string,
  schema: z.ZodType<T>,
  numberKeys: readonly string[],
  file: string = path,
): Promise<YamlFile<T>> {
  // The parser takes a lone carriage return for text, and a whole file of them for one comment.
  const text = (await readText(path)).replace(/\r(?!\n)/g, '\n');
  if (text.length > MAX_CHARACTERS) throw new InputError(`is longer than ${MAX_CHARACTERS} characters`, { file });
  const lines = new LineCounter();
  const document = parsedYaml(text, lines, file);
  const placeAt = (offset: number): Place => ({
    file,
    line: lines.linePos(offset).line,
    column: lines.linePos(offset).col,
  });
  const [broken] = document.errors;
  if (broken) throw new InputError(`is not valid YAML: ${broken.message}`, placeAt(broken.pos[0]));

  const mistake = (path: Path, problem: string): InputError =>
    new InputError(path.length > 0 ? `${path.join('.')}: ${problem}` : problem, placeAt(offsetOf(document, path)));
  const parsed = schema.safeParse(plainValue(document, numberKeys, file), { reportInput: true });
  if (parsed.success) return { value: parsed.data, mistake };

  // A misspelt key also shows as a missing one, and the misspelling is the cause.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const isAboutVersion = issues[0]?.path[0] === 'version' && issues[0].input !== undefined;
  throw mistake(...explain(isAboutVersion ? (issues[0] as z.core.$ZodIssue) : issue));
}

function parsedYaml(text: string, lineCounter: LineCounter, file: string): Document {
  try {
    return parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  } catch (error) {
    throw error instanceof RangeError ? new InputError('is nested too deeply', { file }) : error;
  }
}

function plainValue(document: Document, numberKeys: readonly string[], file: string): unknown {
  visit(document, {
    Pair: (_index, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
    Scalar: (role, node, ancestors) => {
      const parent = ancestors.at(-1);
      if (role === 'key') return;
      if (isPair(parent) && numberKeys.includes(String(parent.key))) {
        if (/^-?\d+(\.\d+)?$/.test(String(node.value))) node.value = Number(node.value);
      } else if (typeof node.value !== 'string') node.value = node.source;
    },
  });
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError(`is not valid YAML: ${messageOf(error)}`, { file });
  }
}

function explain(issue: z.core.$ZodIssue): [Path, string] {
  if (issue.code === 'unrecognized_keys') return [[...issue.path, issue.keys[0] as string], 'is not a known key'];
  if (issue.input === undefined && issue.code !== 'custom') return [issue.path, 'is missing'];
  if (issue.code === 'invalid_value' && issue.values.length > 1) {
    return [issue.path, `must be one of ${issue.values.join(', ')}, not ${JSON.stringify(issue.input)}`];
  }
  if (issue.code === 'invalid_type') {
    const names: Record<string, string> = {
      object: 'keys with values',
      array: 'a list',
      string: 'text',
      int: 'a whole number',
    };
    return [issue.path, `must be ${names[issue.expected] ?? `a ${issue.expected}`}`];
  }
  return [issue.path, issue.message];
}

/** Where the field stands, or else the nearest field around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
