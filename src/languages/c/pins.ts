import type { PinRules } from '../pin-rules.js';
import { CC } from './tools.js';

const GCC: PinRules = {
  name: 'gcc',
  // Cases call it `cc`. Another compiler under that name does not answer this option with a version.
  program: { ...CC, versionArguments: ['-dumpfullversion'] },
  packages: ['gcc', 'gxx'],
  companions: ['binutils'],
  programs: ['cc', 'c++', 'gcc', 'g++', 'cpp', 'gcov', 'ar', 'as', 'ld', 'nm', 'ranlib'],
  seriesLength: 1,
  series: [
    ['12', '2022-05'],
    ['13', '2023-04'],
    ['14', '2024-05'],
    ['15', '2025-04'],
  ],
};

const CLANG: PinRules = {
  name: 'clang',
  program: { name: 'clang', debianPackage: 'clang' },
  packages: ['clang', 'clangxx', 'compiler-rt'],
  // It links with GCC's start files and libraries.
  companions: ['gxx'],
  programs: ['clang', 'clang++'],
  seriesLength: 1,
};

function buildTool(name: string, ...otherPrograms: string[]): PinRules {
  const program = { name, debianPackage: name };
  return { name, program, packages: [name], programs: [name, ...otherPrograms], seriesLength: 2 };
}

export const C_PINS: readonly PinRules[] = [
  GCC,
  CLANG,
  buildTool('make'),
  buildTool('cmake', 'ctest'),
  buildTool('meson', 'ninja'),
];
