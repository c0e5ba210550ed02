import { isDeepStrictEqual } from 'node:util';
import type { FileState } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { loadXml } from '../../lib/documents.js';
import { withText } from '../test-items.js';
import type { SettingsChange } from '../test-runner.js';

/** `{ name: children }` for an element, as the parser gives it when it keeps the order. */
type Element = Record<string, unknown>;

const OPTIONS = { preserveOrder: true, ignoreAttributes: false, parseTagValue: false, processEntities: false };
const CONTAINERS = /^(project|build|plugins|pluginManagement|properties|profiles|profile)$/;
const SETTINGS =
  /^(test(SourceDirectory|OutputDirectory|Resources)|argLine|skipTests|test|(maven\.test|surefire|failsafe|junit\.(jupiter|platform))\.(?!.*version$).*)$/;
const RUNNERS = /^maven-(surefire|failsafe)-plugin$/;

/** The patched pom.xml with the original's places of tests, and its settings of Surefire. A broken one is left alone. */
export function restoreMavenTestSettings({ before, after }: SettingsChange): FileState {
  if (!before) return after;
  const { XMLParser, XMLBuilder } = loadXml();
  try {
    const parse = (file: FileState): Element[] => new XMLParser(OPTIONS).parse(bytesAsText(file), true);
    const [original, patched] = [parse(before), parse(after)];
    const restored = restoreAmong(original, patched);
    if (isDeepStrictEqual(restored, patched)) return after;
    if (isDeepStrictEqual(restored, original)) return before;
    return withText(after, new XMLBuilder({ ...OPTIONS, format: true }).build(restored));
  } catch {
    return after;
  }
}

function restoreAmong(original: readonly Element[], patched: readonly Element[]): Element[] {
  const counterpart = (element: Element, others: readonly Element[]): Element | undefined =>
    others.find((other) => identify(other) === identify(element));
  const kept = patched.flatMap((element) => restoreElement(counterpart(element, original), element));
  const removed = original.filter((element) => !counterpart(element, patched));
  return [...kept, ...removed.flatMap(onlySettings)];
}

function restoreElement(original: Element | undefined, patched: Element): Element[] {
  if (isSetting(patched)) return original ? [original] : [];
  const name = nameOf(patched);
  if (!CONTAINERS.test(name)) return [patched];
  return [{ ...patched, [name]: restoreAmong(childrenOf(original), childrenOf(patched)) }];
}

/** What comes back of an element that the patch removed. A profile that is gone stays gone. */
function onlySettings(element: Element): Element[] {
  if (isSetting(element)) return [element];
  const name = nameOf(element);
  const settings = CONTAINERS.test(name) && name !== 'profile' ? childrenOf(element).flatMap(onlySettings) : [];
  return settings.length > 0 ? [{ [name]: settings }] : [];
}

function isSetting(element: Element): boolean {
  const name = nameOf(element);
  return name === 'plugin' ? RUNNERS.test(textOf(element, 'artifactId')) : SETTINGS.test(name);
}

function identify(element: Element): string {
  const name = nameOf(element);
  if (name === 'plugin') return `plugin ${textOf(element, 'artifactId')}`;
  return name === 'profile' ? `profile ${textOf(element, 'id')}` : name;
}

function nameOf(element: Element): string {
  return Object.keys(element).find((key) => key !== ':@') ?? '';
}

function childrenOf(element: Element | undefined): Element[] {
  const children = element?.[nameOf(element)];
  return Array.isArray(children) ? children : [];
}

function textOf(element: Element, name: string): string {
  const [text] = childrenOf(childrenOf(element).find((child) => nameOf(child) === name));
  return String(text?.['#text'] ?? '');
}
