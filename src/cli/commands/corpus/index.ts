import type { Command } from 'commander';
import { addContext } from './context.js';
import { addLint } from './lint.js';
import { addOverlap } from './overlap.js';
import { addRobustness } from './robustness.js';
import { addSample } from './sample.js';
import { addSplit } from './split.js';
import { addTransform } from './transform.js';

export function addCorpus(program: Command): void {
  const corpus = program
    .command('corpus')
    .description('check a data set: damage, overlap, honest splits, memorisation');
  for (const add of [addLint, addSample, addSplit, addOverlap, addContext, addTransform, addRobustness]) add(corpus);
}
