import { isInside } from './syntax/nodes.js';
import type { Frame, ParsedFunction } from './transform-rules.js';

export const BARE: Frame = { prefix: '', suffix: '' };
export const IN_CLASS: Frame = { prefix: 'class W {\n', suffix: '\n}', needs: 'class' };

export function blockComment(words: string): string {
  const withoutDelimiters = words.replace(/\*(?=\/)|\/(?=\*)/g, '$& ');
  return `/* ${withoutDelimiters} */`;
}

/** For a grammar that has one node for functions and methods. A lone method shows by its indentation or its receiver. */
export function looksLikeMethod({ node, root, text, head }: ParsedFunction, ownerTypes: RegExp): boolean {
  const lineStart = text.lastIndexOf('\n', node.startIndex) + 1;
  const isIndented = /^[ \t]/.test(text.slice(lineStart));
  const hasReceiver = /\(\s*&?(mut )?(self|cls)\b/.test(head);
  return isIndented || hasReceiver || isInside(node, ownerTypes, root);
}

export function usesReflection(fn: ParsedFunction): boolean {
  return fn.mentions(/^(eval|exec|globals|locals|callee)$/);
}
