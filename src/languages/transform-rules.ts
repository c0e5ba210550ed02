import type { Language } from './language.js';
import type { Span } from './syntax/functions.js';
import type { Node } from './syntax/parser.js';

/** What it takes to rewrite a function of one language without changing its meaning. */
export interface TransformRules {
  /** The ways to parse a lone function, in the order in which to try them. */
  frames: readonly Frame[];
  macros?: MacroRules;

  roleOf(word: Node, fn: ParsedFunction): Role;
  /** It may be a method, whose name and parameters other code decides. */
  isMember(fn: ParsedFunction): boolean;
  /** It may look a variable up by this name while it runs. */
  readsNameAtRunTime?(fn: ParsedFunction, name: string): boolean;
  /** Passing its parameters on, or in another order, may run constructors. */
  copiesArguments?(fn: ParsedFunction): boolean;
  /** Its return type was cut off, so whatever goes before it may come between the two. */
  lacksReturnType?(fn: ParsedFunction): boolean;
  /** It may call no function that is private to its file. */
  isExternalInline?(fn: ParsedFunction): boolean;
  callersNameParameters?: boolean;
  /** Parameters are destroyed in an order that their positions decide. */
  dropsParametersInOrder?: boolean;
  /** A string may hold code, between braces. */
  interpolatesStrings?: boolean;
  /** A name after `.` or `->` is a field, and never a function. */
  hasNoMethods?: boolean;
  /** What makes several arguments of one, besides `...`. */
  spreadOperator?: string;

  /** A statement that never runs, and declares this name. */
  deadCode(name: string): string;
  /** Nothing in the words may end it. */
  comment(words: string): string;
  /** The definition of a function that does nothing, for `caller` to call. */
  emptyFunction(name: string, caller: ParsedFunction): string;
  /** That definition goes inside its caller, and not before it. */
  nestsFunctions: boolean;
  /** Absent where a body cannot be shown to mean the same in another function. */
  moveBody?: MoveBodyRules;
}

export interface MoveBodyRules {
  /** All that goes before the body in its new place. `renamedHead` is the old head with the new name. */
  helperHead(renamedHead: string, fn: ParsedFunction): string;
  returnsNothing(fn: ParsedFunction): boolean;
  /** Its body can move although it is a method. */
  isPlainMethod?(fn: ParsedFunction): boolean;
  isGeneric?(fn: ParsedFunction): boolean;
}

export interface MacroRules {
  /** Matches the paths of the files in which a project may define macros for others. */
  headerFiles: RegExp;
  /** Puts spaces in place of the macros that keep a grammar from reading the code. */
  maskAnnotations(code: string): string;
  looksLikeMacro(name: string): boolean;
  /** What parses as this function is the call of a macro, with a block behind it. */
  definesFunction(fn: ParsedFunction): boolean;
  /** The macros that these words use, directly or through others. `definitions` is text in which they may be defined. */
  reachedBy(words: readonly string[], definitions: string): Macro[];
  /** Whether a macro in its body may depend on how this name is spelt. */
  mayUseName(name: string, fn: ParsedFunction): boolean;
  /** What looks like a macro in its body, and has no definition in sight. */
  unseenIn(fn: ParsedFunction): string[];
}

export interface Macro {
  name: string;
  /** The words of its body that are not its parameters. */
  free: string[];
  /** It quotes or pastes an argument, or takes one for a field's name. */
  readsSpelling: boolean;
}

/** What a word is: a variable or function in scope, a field and a variable at once, something else, or beyond telling. */
export type Role = 'variable' | 'shorthand' | 'other' | 'unknown';

/** Text to put around a piece of code, so that it parses. */
export interface Frame {
  prefix: string;
  suffix: string;
  needs?: Snippet['needs'];
  /** Read it by this language's grammar and rules. */
  language?: Language;
}

/** A piece of a file, parsed with whatever it takes around it. */
export interface Snippet {
  root: Node;
  /** With the surroundings. */
  text: string;
  /** Where the piece itself lies in `text`. */
  own: Span;
  /** That of the grammar that read it. */
  language: Language;
  rules: TransformRules;
  /** It parses only in a class, after a return type, or with its annotations left out. */
  needs?: 'class' | 'return-type' | 'masks';
}

/** One function, in the snippet or the file that holds it. */
export interface ParsedFunction extends Snippet {
  node: Node;
  name: Node | null;
  parameterList: Node | null;
  parameters: Node[];
  body: Node;
  /** All of it before the body. */
  head: string;
  /** The visible macros that it uses, directly or through others. */
  macros: Macro[];
  /** Whether it, or one of those macros, has a word that matches. */
  mentions(pattern: RegExp): boolean;
}
