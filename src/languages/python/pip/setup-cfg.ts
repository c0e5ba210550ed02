import { remember } from '../../../lib/memo.js';
import type { Use } from '../../additions.js';
import { type Declaration, declare, isRequirement, useOfExtra } from './requirement.js';
import { type Include, logicalLines } from './requirements-file.js';

type Section = Map<string, string[]>;

export function setupCfgDeclarations(text: string, include: Include): Declaration[] {
  const sections = parseSections(text);
  const read = (lines: readonly string[] | undefined, use: Use, group?: string): Declaration[] => {
    const [first = ''] = lines ?? [];
    if (!first.startsWith('file:')) return declare(entriesOf(lines ?? []), use, group);
    const files = (lines ?? []).join(',').slice('file:'.length).split(',');
    return files.flatMap((path) => include(path.trim(), use, group));
  };
  const options = sections.get('options');
  const extras = [...(sections.get('options.extras_require') ?? [])];
  return [
    ...read(options?.get('install_requires'), 'required'),
    ...read(options?.get('tests_require'), 'development', 'tests'),
    ...extras.flatMap(([group, lines]) => read(lines, useOfExtra(group), group)),
  ];
}

export function setupCfgOption(text: string, name: string): string[] {
  return parseSections(text).get('options')?.get(name) ?? [];
}

/** In a value of one line, a semicolon parts the entries. */
function entriesOf(lines: readonly string[]): readonly string[] {
  const parts = lines.length === 1 ? lines.flatMap((line) => line.split(';')) : [];
  return parts.length > 0 && parts.every((part) => isRequirement(part.trim())) ? parts : lines;
}

/** As Python's configparser reads it: a line that is indented further than its option continues the value. */
export function parseSections(text: string): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section = new Map();
  let option: { indent: number; lines: string[] } | undefined;
  for (const raw of text.split('\n')) {
    const [line] = logicalLines(raw);
    if (line === undefined || line.startsWith(';')) continue;
    const indent = raw.length - raw.trimStart().length;
    if (option && indent > option.indent) {
      option.lines.push(line);
    } else if (line.startsWith('[')) {
      section = remember(sections, line.slice(1, -1), () => new Map());
      option = undefined;
    } else {
      const [name = ''] = line.split(/[=:]/, 1);
      option = { indent, lines: logicalLines(line.slice(name.length + 1)) };
      section.set(name.trim().replaceAll('-', '_'), option.lines);
    }
  }
  return sections;
}
