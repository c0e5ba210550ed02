import { isCFamily } from '../../../languages/index.js';
import { edited } from '../../../languages/syntax/edits.js';
import type { Node } from '../../../languages/syntax/parser.js';
import { ahead, inNewlinesOf } from './insertions.js';
import {
  fixedInterface,
  isVariadic,
  namesOf,
  type ParsedFunction,
  replacing,
  type Transform,
} from './parsed-function.js';
import { KNOWS_ITS_NAME } from './renaming.js';
import { isCheapToPass } from './reordering.js';

/** The body becomes a new function, and the old one passes its parameters on. */
export const moveBody: Transform = (fn, { nameFor }) => {
  const { language, node, name, body, parameters, head, text } = fn;
  const obstacle = obstacleTo(fn);
  if (obstacle || !name) return obstacle ?? 'method';
  const fresh = nameFor('moved body');
  const inHead = { start: name.startIndex - node.startIndex, end: name.endIndex - node.startIndex };
  const renamed = edited(head, [{ ...inHead, text: fresh }]);
  const isC = isCFamily(language);
  const declared = isC && body.text.split(/\W+/).includes(name.text) ? `${head.trimEnd()};\n\n` : '';
  const helper = isC
    ? `static ${renamed.replace(/^([^(]*?)\b(static|extern)\b\s*/, '$1')}`
    : language === 'java'
      ? `private ${renamed.replace(/^([^(]*?)\b(public|protected|private)\b\s*/, '$1')}`
      : renamed;
  const before = ahead(fn, declared + helper + text.slice(body.startIndex, body.endIndex));
  if (typeof before === 'string') return before;
  const call = `${fresh}(${parameters
    .flatMap(namesOf)
    .map((parameter) => parameter.text)
    .join(', ')})`;
  const statement = `${returnsNothing(fn) ? '' : 'return '}${call}${language === 'go' ? '' : ';'}`;
  return [...before, replacing(body, inNewlinesOf(fn, `{\n    ${statement}\n}`))];
};

function obstacleTo(fn: ParsedFunction): string | undefined {
  const { language, node, parameters, head } = fn;
  if (!/^(c|cpp|go|java)$/.test(language)) return 'not-for-this-language';
  // A Java method keeps its name and its place, so it may override another.
  const isPlainJava = language === 'java' && node.type === 'method_declaration' && !/@|\bdefault\b/.test(head);
  const fixed = isPlainJava ? undefined : fixedInterface(fn);
  if (fixed) return fixed;
  if (isVariadic(fn)) return 'variadic';
  if (fn.mentions(KNOWS_ITS_NAME) || fn.mentions(/^(__LINE__|__builtin_(return|frame)_address|_RET_IP_)$/))
    return 'uses-its-own-name';
  if (
    node.parent?.type === 'template_declaration' ||
    (language === 'go' && node.childForFieldName('type_parameters')) ||
    /\b(auto|constexpr)\b/.test(head)
  )
    return 'generic';
  if (node.childForFieldName('type')?.type === 'macro_type_specifier') return 'defined-by-macro';
  const isNamed = (parameter: Node): boolean =>
    parameter.type !== 'identifier' &&
    namesOf(parameter).length > 0 &&
    namesOf(parameter).every(({ text }) => text !== '_');
  if (!parameters.every(isNamed) || /[=#{]/.test(head.replaceAll('interface{}', ''))) return 'unusual-parameters';
  return language === 'cpp' && !parameters.every(({ text }) => isCheapToPass(text)) ? 'copies-objects' : undefined;
}

function returnsNothing({ language, node }: ParsedFunction): boolean {
  if (language === 'go') return !node.childForFieldName('result');
  const declarator = node.childForFieldName('declarator');
  const isDirect = !declarator || declarator.childForFieldName('declarator')?.type === 'identifier';
  return (
    isDirect && declarator?.type !== 'pointer_declarator' && /^void$/i.test(node.childForFieldName('type')?.text ?? '')
  );
}
