import Module from 'node:module';

/** A table of TOML, or an element of XML. Whoever wrote the document chose the types of its values. */
export type DocumentNode = Readonly<Record<string, unknown>>;

// The parsers load on first use, since most commands read no such file.
const require = Module.createRequire(import.meta.url);

export function loadToml(): typeof import('smol-toml') {
  return require('smol-toml');
}

export function loadXml(): typeof import('fast-xml-parser') {
  return require('fast-xml-parser');
}

/** Throws if the text is not TOML. */
export function parseToml(text: string): DocumentNode {
  const { parse, TomlError } = loadToml();
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(`line ${error.line}: ${error.message.split('\n')[0]}`, { cause: error });
  }
}

/** Throws if the text is not XML. Values stay text, and attributes are left out. */
export function parseXml(text: string): DocumentNode {
  const { XMLParser, XMLValidator } = loadXml();
  const validity = XMLValidator.validate(text);
  if (validity !== true) throw new Error(`line ${validity.err.line}: ${validity.err.msg}`);
  // Entities are a way to exhaust memory.
  return new XMLParser({ parseTagValue: false, processEntities: false }).parse(text);
}

/** The inverse of `parseXml`, which leaves entities as they are written. */
export function writeXml(document: DocumentNode): string {
  const { XMLBuilder }: typeof import('fast-xml-parser') = require('fast-xml-parser');
  const tagValueProcessor = (_tag: string, value: unknown): string =>
    String(value)
      .replace(/&(?!#?\w+;)/g, '&amp;')
      .replaceAll('<', '&lt;');
  return new XMLBuilder({ processEntities: false, tagValueProcessor }).build(document);
}

/** The node below these keys, or an empty one if something else is there. */
export function nodeAt(value: unknown, ...keys: string[]): DocumentNode {
  const isNode = typeof value === 'object' && value !== null && !Array.isArray(value);
  if (!isNode) return {};
  const node = value as DocumentNode;
  const [key, ...rest] = keys;
  return key === undefined ? node : nodeAt(node[key], ...rest);
}

/** For a value that may be absent, single or a list. */
export function asList(value: unknown): unknown[] {
  return [value ?? []].flat();
}

export function asStrings(value: unknown): string[] {
  return asList(value).filter((item) => typeof item === 'string');
}
