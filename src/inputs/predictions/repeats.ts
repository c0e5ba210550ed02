import { PACKS } from '../../languages/index.js';
import { edited } from '../../languages/syntax/edits.js';
import { functionsIn, type Span } from '../../languages/syntax/functions.js';
import type { Syntax } from '../../languages/syntax/parser.js';
import { countWhere, groupBy } from '../../lib/groups.js';
import { findBareMembers, withoutMembers } from './bare-members.js';
import { indentationBefore } from './function-pairs.js';
import { reindent } from './replacements.js';

interface Definition extends Span {
  /** The same for two versions of one function. */
  key: string;
  /** With the indentation of its first line. */
  text: string;
  indentation: string;
}

const PARAMETER_NAME = /(?<=[\w>\].][\s*&]{1,20})\w+\s*(?=,|$)/g;

/**
 * A reply's blocks, with each function defined as often as the `original` has it, or else once: as its last block has
 * it, and where its first block has it, since C needs a helper above its callers.
 */
export function withoutRepeats(blocks: readonly string[], syntax: Syntax, original: string): string[] {
  const wanted = findDefinitions(original, syntax);
  const room = (key: string): number => countWhere(wanted, (one) => one.key === key) || 1;
  const found = blocks.map((code) => ({ code, definitions: findDefinitions(code, syntax) }));
  const versions = groupBy(
    found.flatMap(({ definitions }) => definitions),
    ({ key }) => key,
  );
  const latest = new Map([...versions].map(([key, all]) => [key, all.slice(-room(key))]));
  const isLatest = (one: Definition): boolean => latest.get(one.key)?.includes(one) === true;
  const kept = found.filter(({ definitions }) => definitions.length === 0 || definitions.some(isLatest));

  const edit = (code: string, definitions: readonly Definition[]): string => {
    const edits = definitions.map((one) => {
      const next = latest.get(one.key)?.shift();
      return { ...one, text: next ? reindent(next.text, one.indentation) : '' };
    });
    const text = edited(code, edits);
    return text === code ? code : text.replace(/^\s*\n/, '');
  };
  return kept.map(({ code, definitions }) => edit(code, definitions)).filter((code) => code.trim() !== '');
}

function findDefinitions(code: string, syntax: Syntax): Definition[] {
  const { allowsOverloads } = PACKS[syntax.language].syntax;
  const members = findBareMembers(code, syntax);
  const methods = members.flatMap(({ method, start, end }) => (method ? [{ ...method, outer: { start, end } }] : []));
  return [...functionsIn(syntax, withoutMembers(code, members)), ...methods]
    .filter(({ isNested }) => !isNested)
    .map(({ path, start, outer }) => {
      const parameters = allowsOverloads ? (/\([^)]*/.exec(code.slice(start))?.[0] ?? '') : '';
      const indentation = indentationBefore(code, outer.start);
      const text = indentation + code.slice(outer.start, outer.end);
      return { ...outer, key: path + parameters.replace(PARAMETER_NAME, '').replace(/\s/g, ''), text, indentation };
    });
}
