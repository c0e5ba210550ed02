import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../lib/installation.js';
import { counted } from '../../../lib/text.js';
import { resultsOf, type Study } from '../analysis/study.js';
import type { Section } from '../document.js';
import { escapeMarkup as text } from '../formats/markup.js';
import { blockAsHtml, legend } from './blocks.js';
import type { GridData } from './data.js';
import { gridOf, pack, packEvidence } from './evidence.js';

interface Part {
  id: string;
  title: string;
  html: string;
}

/** One file that needs nothing else. Its policy forbids every request, and every script but its own. */
export function renderPage(study: Study, systems: readonly string[], sections: readonly Section[]): string {
  const [script, style] = ['viewer.js', 'style.css'].map((name) =>
    readFileSync(join(PACKAGE_ROOT, 'dist/features/report/page', name), 'utf8'),
  ) as [string, string];
  const hash = createHash('sha256').update(script).digest('base64');
  const grid = gridOf(study, systems);
  const parts: Part[] = sections.map(({ id, title, blocks }) => ({
    id,
    title,
    html: blocks.map(blockAsHtml).join('\n'),
  }));
  if (grid.cases.length > 0) parts.splice(-1, 0, gridPart(study, grid));
  const size = [
    counted(systems.length, 'system'),
    counted(grid.cases.length, 'case'),
    counted(resultsOf(study).length, 'candidate'),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'; img-src data:">
<link rel="icon" href="data:,">
<title>patchassay report</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>patchassay <span>report</span></h1>
<p class="note">${grid.cases.length > 0 ? `${size.join(' · ')}, judged by execution` : ''}</p>
<button type="button" id="theme" hidden>Dark</button>
<nav aria-label="Sections">${parts.map(({ id, title }) => `<a href="#${id}">${text(title)}</a>`).join('')}</nav>
</header>
<main>
${parts.map(({ id, title, html }) => `<section id="${id}"><h2>${text(title)}</h2>\n${html}</section>`).join('\n')}
</main>
<dialog id="candidate" aria-label="One candidate"></dialog>
<script>${script}</script>
</body>
</html>
`;
}

function gridPart(study: Study, grid: GridData): Part {
  const packs = packEvidence(study, grid);
  const holder = (id: string, packed: string): string => `<script type="text/plain" id="${id}">${packed}</script>`;
  const limit =
    packs.length < grid.cases.length
      ? ` To stay quick, the page holds the diffs and logs of the first ${counted(packs.length, 'case')}; report --case chooses others.`
      : '';
  return {
    id: 'cases',
    title: 'Case by case',
    html: [
      `<p class="note">Choose a mark to see the patch beside the reference fix. Arrow keys move, Enter opens, / searches.${limit}</p>`,
      legend(),
      '<div id="explorer"><noscript>This part needs JavaScript.</noscript></div>',
      holder('grid-data', pack(grid)),
      ...packs.map((packed, index) => holder(`evidence-${index}`, packed)),
    ].join('\n'),
  };
}
