import { posix } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** One command of a shell script. Quotes are taken off, and variables are left as they are written. */
export interface ShellCommand {
  /** The program and its arguments. Empty for what starts no program, such as an assignment or the list of a `for`. */
  words: string[];
  /** The same, with the values that it assigns, the files that it redirects and its here-documents. */
  texts: string[];
  /** Where the `cd` commands before it lead, from where the script starts. */
  folder: string;
}

/** One shell process, and the commands found so far. */
interface Scope {
  folder: string;
  commands: ShellCommand[];
}

const SUBSHELLS = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'];

export function isShell(program: string): boolean {
  return /^(ba|da|z)?sh$/.test(posix.basename(program));
}

/** What may be a path in text that is no shell, such as a make rule or the code after `-e`. */
export function looseWords(text: string): string[] {
  return text.match(/[^\s;&|()<>{}`'",]+/g) ?? [];
}

/** A script's commands in order, with those that it hands to another shell or to `eval`. */
export function parseCommands(script: string, folder = '.'): ShellCommand[] {
  const scope: Scope = { folder, commands: [] };
  if (!tryToCollect(script, scope)) {
    // The parser may drop what follows an error, and a shell may still run some of it.
    const lines = script.split(/[;&|\n]/).map(looseWords);
    for (const words of lines) scope.commands.push({ words, texts: words, folder });
  }
  return scope.commands.filter(({ texts }) => texts.length > 0);
}

/** False when the parser could not read all of the script. */
function tryToCollect(script: string, scope: Scope): boolean {
  try {
    const tree = parse(script);
    collect(tree, { words: [], texts: [], folder: scope.folder }, scope);
    return !tree.errors?.length;
  } catch {
    // Nested deeper than the stack allows.
    return false;
  }
}

function collect(node: SyntaxNode, owner: ShellCommand, scope: Scope): void {
  if (node.type === 'Word') owner.texts.push(node.value);
  if (node.type === 'HereDocBody') owner.texts.push(node.text);
  const command = node.type === 'Command' || node.type === 'Statement' ? addCommand(node, scope) : owner;
  const inner = SUBSHELLS.includes(node.type) ? { ...scope } : scope;
  forEachChild(node, (child) => collect(child, command, inner));
  if (node.type !== 'Command') return;

  const [program, target = '.'] = command.words;
  if (program === 'cd') scope.folder = posix.join(scope.folder, target);
  for (const script of nestedScripts(node, command.words)) scope.commands.push(...parseCommands(script, scope.folder));
}

function addCommand(node: SyntaxNode, scope: Scope): ShellCommand {
  const parts = node.type === 'Command' ? [node.name, ...node.args] : [];
  const words = parts.flatMap((part) => (part?.type === 'Word' ? part.value : []));
  const command = { words, texts: [], folder: scope.folder };
  scope.commands.push(command);
  return command;
}

function nestedScripts({ redirects }: Command, words: readonly string[]): string[] {
  if (words[0] === 'eval') return [words.slice(1).join(' ')];
  if (!words.some(isShell)) return [];
  const inline = words.filter((_word, index) => /^-[a-z]*c[a-z]*$/.test(words[index - 1] ?? ''));
  const documents = redirects.flatMap((redirect) => (redirect.type === 'HereDoc' ? redirect.body.text : []));
  return [...inline, ...documents];
}

/** Whatever in a script may be a path: each word whole, and the parts of one that holds code. */
export function wordsOfScript(script: string): string[] {
  const texts = parseCommands(script).flatMap((command) => command.texts);
  return texts.flatMap((text) => [text, ...looseWords(text)]);
}
