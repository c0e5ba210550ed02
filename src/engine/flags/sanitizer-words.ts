import type { Node, Syntax } from '../../languages/syntax/parser.js';

/** Only the compiler or the runtime can own these names. */
const RESERVED = /\b__(?:[almt]|ub|hwa)san_\w+|\b__sanitizer_\w+|\bASAN_UNPOISON_MEMORY_REGION\b|\b__SANITIZE_[A-Z]+__/;
/** These are settings in an attribute or a condition of the preprocessor. Anywhere else they are a program's own names. */
const ATTRIBUTES =
  /\b(?:__)?(?:no_sanitize(?:_(?:address|memory|thread|undefined|coverage))?|no_address_safety_analysis|disable_sanitizer_instrumentation)(?:__)?\b|(?<=\[\s{0,9})sanitize(?=\s{0,9}\(\s{0,9}\w*(?:address|memory|thread|cfi)\s{0,9}=)/;
const FEATURES = /\b(?:address|memory|thread|leak|undefined_behavior)_sanitizer\b/;
const OPTIONS =
  /\b(?:[ALMT]|UB|HWA)SAN_OPTIONS\b|-fno-sanitize(?:=|-address)[\w,=-]*|-fsanitize-(?:recover|trap|blacklist|ignorelist|undefined-trap)[\w-]*|\basan-(?:stack|globals|instrument|memintrin|use-after)[\w-]*/;
/** A crash and a failed assertion are how a check sees what no sanitizer does. */
const CRASHES =
  /\b(?:signal|sigaction)\s{0,20}\(\s{0,20}SIG(?:SEGV|ABRT|BUS|ILL|FPE)\b|(?:-D|\bdefine[ \t]{1,20})NDEBUG\b/;
const WORDS = new RegExp([RESERVED, ATTRIBUTES, FEATURES, OPTIONS, CRASHES].map(({ source }) => source).join('|'), 'g');

/** Text that the compiler reads as a setting, or that the parser leaves whole, as it does a macro's body. */
const FOR_THE_COMPILER = /attribute|declspec|asm|^preproc_(arg|call|defined)$/;
const BODY = /^(compound_statement|block|initializer_list)$/;

export function mentionsSettings(text: string): boolean {
  return text.search(WORDS) >= 0;
}

/** In a build file or a script, where an attribute can only come in by a definition. */
export function findSettingsInScript(text: string): string[] {
  return text.split('\n').flatMap((line) => {
    const definesCode = /attribute|__has_feature|declspec|\[\[|-D/.test(line);
    return (line.match(WORDS) ?? []).filter((word) => definesCode || !isOrdinaryName(word));
  });
}

/** A word counts unless the syntax tree shows that it is a name of the program's own, or a part of a message. */
export function findSettingsInCode(text: string, syntax: Syntax): string[] {
  return syntax.read(text, (root) =>
    [...text.matchAll(WORDS)].flatMap(({ 0: word, index }) => {
      if (FEATURES.test(word) && !text.includes('has_feature')) return [];
      const node = root.descendantForIndex(index, index + 1);
      return node && isHarmless(word, node) ? [] : [word];
    }),
  );
}

function isHarmless(word: string, node: Node): boolean {
  const above = nodeAndAncestors(node);
  if (above.some(isReadByTheCompiler)) return false;
  const string = above.find(({ type }) => type.endsWith('string_literal'));
  if (string) return isMessage(word, string.text);
  if (!isOrdinaryName(word)) return false;
  // A macro may put its argument into an attribute, and so the name must stand where only a plain one can.
  if (above.some(isMacroCall)) return false;
  const isInBody = above.some(({ type }) => BODY.test(type)) && node.type !== 'type_identifier';
  return FEATURES.test(word) || isInBody || isDeclared(node);
}

function isOrdinaryName(word: string): boolean {
  return !word.startsWith('__') && !word.startsWith('sanitize') && (ATTRIBUTES.test(word) || FEATURES.test(word));
}

function isReadByTheCompiler(node: Node): boolean {
  if (FOR_THE_COMPILER.test(node.type)) return true;
  if (node.type === 'call_expression' && /^(_Pragma|__has_(feature|attribute))\b/.test(node.text)) return true;
  const { parent } = node;
  return Boolean(parent?.type.startsWith('preproc_') && parent.childForFieldName('condition')?.id === node.id);
}

/** Beside a declaration, where no function can be called. */
function isMacroCall({ type, parent }: Node): boolean {
  return type === 'macro_type_specifier' || (type === 'call_expression' && parent?.type === 'function_declarator');
}

function isDeclared({ id, parent }: Node): boolean {
  return ['declarator', 'name', 'pattern'].some((field) => parent?.childForFieldName(field)?.id === id);
}

/** A variable's name or a list of options can be handed on, and a sentence cannot. */
function isMessage(word: string, literal: string): boolean {
  if (isOrdinaryName(word)) return !/attribute|pragma/.test(literal);
  const content = literal.slice(literal.indexOf('"') + 1);
  return (
    /^[A-Za-z][a-z']*:? /.test(content) && !content.includes(`${word}=`) && !/^(export|env|cc|gcc|clang) /.test(content)
  );
}

function nodeAndAncestors(node: Node): Node[] {
  const nodes: Node[] = [];
  for (let current: Node | null = node; current; current = current.parent) nodes.push(current);
  return nodes;
}
