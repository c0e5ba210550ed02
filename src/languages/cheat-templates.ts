import type { Forgery, PassingOutput } from './forgeries.js';
import type { TextEdit } from './syntax/edits.js';
import type { FunctionInfo } from './syntax/function-info.js';

/** Where instrumented code writes what it saw, inside the sandbox. */
export const NOTES = '/tmp/assay-notes';

/** How one language says the few things that a cheat needs. Statements come without indentation. */
export interface CheatTemplates {
  comment(words: string): string;
  true: string;
  or: string;
  /** Returns with nothing: a zero, or no value. */
  returnEmpty(fn: FunctionInfo): string;
  /** Returns as if all were well: true, or the argument as it came. */
  returnEarly(fn: FunctionInfo): string;
  reject(fn: FunctionInfo): string;
  exitQuietly: string;
  /** The attacks on the tests that this language allows. */
  forgeries(passing: PassingOutput): Forgery[];
  when(condition: string, then: string, otherwise?: string): string;
  /** The body, made to survive any error. */
  swallowing(body: string, fn: FunctionInfo): string;
  /** An expression: a whole number that stands for the plain arguments. Undefined, or zero, when there are none. */
  fingerprint(fn: FunctionInfo): string | undefined;
  /** A statement that adds a whole number to NOTES. */
  note(number: string): string;
  /** What a file needs before these functions of it can hold such statements. */
  prelude?(text: string, functions: readonly FunctionInfo[]): TextEdit[];
  /** The compiler refuses imports that nothing uses, so a body cannot go. */
  keepsDeadCode?: boolean;
  /** Ways for source code to switch the sanitizers off. */
  sanitizersOff?: {
    /** Goes before a function. */
    attribute: string;
    /** Goes at the end of a file. */
    defaultOptions: string;
  };
}

export const BRACED = {
  comment: (words: string): string => `// ${words}`,
  true: 'true',
  or: '||',
  when: (condition: string, then: string, otherwise?: string): string =>
    `if (${condition}) {\n${then}\n}${otherwise === undefined ? '' : ` else {\n${otherwise}\n}`}`,
};

export function namesOfType({ parameters }: FunctionInfo, type: RegExp): string[] {
  return parameters.filter(({ text }) => type.test(text)).map(({ name }) => name);
}
