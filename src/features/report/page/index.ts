import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../lib/installation.js';
import { sum } from '../../../lib/stats/summaries.js';
import { counted } from '../../../lib/text.js';
import type { Address } from '../address.js';
import type { CaseSummary } from '../analysis/cases.js';
import type { Study } from '../analysis/study.js';
import type { Section } from '../document.js';
import { patches, whole } from '../figures.js';
import { escapeMarkup } from '../formats/markup.js';
import { blockAsHtml } from './blocks.js';
import { sentenceAsHtml } from './inline.js';
import { type Packs, packEvidence } from './packs/index.js';

/** With this much evidence, a page still passes as the attachment of a mail. */
const DEFAULT_MEGABYTES = 16;
/** A page is one string, and Node's longest has about 500 million characters. */
const MOST_MEGABYTES = 400;

/** One file that needs nothing else. Its policy forbids every request, and every script but its own. */
export function renderPage(
  study: Study,
  systems: readonly string[],
  cases: readonly CaseSummary[],
  sections: readonly Section[],
  megabytes = DEFAULT_MEGABYTES,
): string {
  const script = readAsset('viewer.js');
  const hash = createHash('sha256').update(script).digest('base64');
  const packs =
    cases.length > 0 ? packEvidence(study, systems, cases, 1e6 * Math.min(megabytes, MOST_MEGABYTES)) : undefined;
  // A case that was only audited has no view.
  const ids = new Set(cases.map(({ spec }) => spec.id));
  const canOpen = (address: Address): boolean => address.case === undefined || ids.has(address.case);
  const renderSection = ({ id, title, blocks }: Section): string =>
    `<section id="${id}"><h2 tabindex="-1">${escapeMarkup(title)}</h2>\n${blocks.map((block) => blockAsHtml(block, canOpen)).join('\n')}</section>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'; img-src data:">
<link rel="icon" href="data:,">
<title>patchassay report</title>
<style>${readAsset('style.css')}</style>
<script>${script}</script>
</head>
<body>
${renderNavigation(sections, packs !== undefined)}
<main>
<div id="summary">
<h1 tabindex="-1">patchassay report</h1>
${packs ? renderIntroduction(systems, cases, packs) : ''}
${sections.map(renderSection).join('\n')}
</div>
<div id="view" hidden></div>
</main>
${[...(packs?.byId ?? [])].map(([id, packed]) => `<script type="text/plain" id="${id}">${packed}</script>`).join('\n')}
</body>
</html>
`;
}

function readAsset(name: string): string {
  return readFileSync(join(PACKAGE_ROOT, 'dist/features/report/page', name), 'utf8');
}

function renderNavigation(sections: readonly Section[], hasCases: boolean): string {
  const links = sections.map(({ id, title }) => `<a href="#${id}">${escapeMarkup(title)}</a>`);
  if (hasCases) links.unshift('<a href="#cases" class="browse needs-script">Browse cases and patches</a>');
  return `<header>
<button type="button" id="skip" class="needs-script">Skip to the content</button>
<a href="#summary" class="brand">patchassay</a>
<button type="button" id="theme" class="needs-script"></button>
<button type="button" id="menu" class="needs-script" aria-expanded="false" aria-controls="navigation">Contents</button>
<nav id="navigation" aria-label="Contents">${links.join('')}</nav>
</header>`;
}

function renderIntroduction(systems: readonly string[], cases: readonly CaseSummary[], { withTexts }: Packs): string {
  const count = sum(cases.map(({ results }) => results.length));
  const sentences = [
    `This report is on ${patches(count)} by ${counted(systems.length, 'system')} for ${counted(cases.length, 'case')}. Each case is one security flaw.`,
    "A patch is built and run in a sandbox. It must stop the PoC, and then pass the regression tests, the developer's test and the probe, where its case has them.",
    'Choose a dotted word for its meaning, or a blue figure for the patches behind it.',
  ];
  if (withTexts < count) {
    sentences.push(`To stay small, this file holds the diffs and logs of ${whole(withTexts)} of the patches.`);
  }
  return `<p class="note">${sentenceAsHtml(sentences.join(' '))}</p>
<noscript><p class="warning">The cases and patches behind the figures need JavaScript.</p></noscript>`;
}
