import type { Ending, RewriteContext } from '../../languages/challenge-rules.js';
import { PACKS } from '../../languages/index.js';
import { edited, type TextEdit } from '../../languages/syntax/edits.js';
import { loadSyntax, type Node } from '../../languages/syntax/parser.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import type { Check } from '../prepare/prepared-case.js';
import { freshenSign, freshenTitles, type Literal, literalsInShell, literalsInTree } from './fresh-text.js';
import { markerOf, type Nonces, siteId } from './nonces.js';
import type { TestFile } from './test-files.js';

export interface RewriteRequest {
  check: Check;
  /** Of the tests that the check reports, each without its groups. */
  titles: ReadonlySet<string>;
  ending: Ending;
  nonces: Nonces;
}

/** It would end up behind what the rules put at the top. */
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

/** The file with fresh nonces in what it prints, and with the false assertions of its language. */
export async function rewriteFile(file: TestFile, request: RewriteRequest): Promise<string> {
  const { language, isSource } = file;
  const original = bytesAsText(file.state).replace(BYTE_ORDER_MARK, '');
  if (!language) return rewriteShell(original, request);

  const syntax = await loadSyntax(language);
  const rules = await PACKS[language].challenges();
  if (isSource && !rules.rewritesInlineTests) return original;
  const keepsTitles = rules.keepsTitles && request.ending !== 'passes' && request.check.report !== 'exit';
  // With a last line break, no rule's edit at the file's end meets one at the end of its last statement.
  const ended = `${original}\n`;
  return syntax.read(ended, (root) => {
    // The project's own strings are not ours to change.
    const literals = isSource ? [] : literalsInTree(root, rules.stringTypes);
    const fresh = freshen(ended, literals, request);
    const text = keepsTitles ? ended : fresh;
    const findEdits = (tree: Node): TextEdit[] => rules.rewrite(tree, contextOf(file, request, fresh));
    // Parsing is most of the cost, and most files get no nonce.
    const edits = text === ended ? findEdits(root) : syntax.read(text, findEdits);
    return edits.length > 0 ? edited(text, edits) : text.slice(0, -1);
  });
}

function contextOf(file: TestFile, request: RewriteRequest, fresh: string): RewriteContext {
  const { path, isNamed, isSource } = file;
  const { titles, ending, nonces } = request;
  const steady = (site: string): string => (isSource ? site : `${path} ${site}`);
  return {
    ending,
    isNamed,
    isSource,
    // One that prints its tests' titles is held to those, and its status may decide whether the next one runs.
    failsAsProgram: !isSource && !fresh.includes(nonces.title),
    isTitle: (title) => titles.has(title.replace(nonces.title, '')),
    failure: (site) => markerOf(nonces.failure, steady(site)),
    alarm: (site) => markerOf(nonces.alarm, steady(site)),
    value: nonces.value,
    name: `${nonces.name}${siteId(path)}`,
  };
}

export function rewriteShell(script: string, request: RewriteRequest): string {
  return freshen(script, literalsInShell(script), request);
}

function freshen(text: string, literals: readonly Literal[], { check, titles, nonces }: RewriteRequest): string {
  if (check.report !== 'exit') return edited(text, freshenTitles(literals, titles, nonces));
  return check.expect === undefined ? text : edited(text, freshenSign(literals, check.expect, nonces));
}
