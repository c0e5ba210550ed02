import { type Command, parse, type SyntaxNode } from 'unbash';

export interface ShellWord {
  /** As it is written, and without its quotes. */
  text: string;
  value: string;
}

/** One of the commands that a script runs one after another. */
export interface SequencedCommand {
  text: string;
  /** The assignments before its program, as they are written. */
  variables: string[];
  /** Of a pipeline, those of its first program. Empty for a loop, a condition and whatever else has no one program. */
  words: ShellWord[];
  /** It has a pipe or a redirection, which its words do not show. */
  isRedirected?: boolean;
}

/** Splits a script at `;`, `&&` and line breaks. One that cannot be parsed is a single command. */
export function splitSequence(script: string): SequencedCommand[] {
  const tree = parse(script);
  if (tree.errors?.length) return [{ text: script, variables: [], words: [] }];
  return tree.commands.flatMap((statement) => commandsIn(statement.command, script));
}

export function textOf(words: readonly ShellWord[]): string {
  return words.map(({ text }) => text).join(' ');
}

function commandsIn(node: SyntaxNode, script: string): SequencedCommand[] {
  if (node.type === 'AndOr' && !node.operators.includes('||'))
    return node.commands.flatMap((command) => commandsIn(command, script));
  const text = script.slice(node.pos, node.end);
  const first = node.type === 'Pipeline' ? node.commands[0] : node;
  if (first?.type !== 'Command') return [{ text, variables: [], words: [] }];
  const variables = first.prefix.filter((part) => part.type === 'Assignment').map((assignment) => assignment.text);
  return [{ text, variables, words: wordsOf(first), isRedirected: first !== node || first.redirects.length > 0 }];
}

function wordsOf({ name, args }: Command): ShellWord[] {
  const parts = name ? [name, ...args] : [];
  return parts.map((part) => ({ text: part.text, value: part.type === 'Word' ? part.value : part.text }));
}
