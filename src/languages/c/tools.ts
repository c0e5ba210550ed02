import type { Tool } from '../../platform/toolchains/toolchain.js';

export const CC: Tool = { name: 'cc', debianPackage: 'gcc' };
const CXX: Tool = { name: 'c++', debianPackage: 'g++' };

const OTHERS: Tool[] = [
  { name: 'clang', debianPackage: 'clang', isOptional: true },
  { name: 'make', debianPackage: 'make', isOptional: true },
  { name: 'cmake', debianPackage: 'cmake', isOptional: true },
];

export const C_TOOLS: Tool[] = [CC, { ...CXX, isOptional: true }, ...OTHERS];
export const CPP_TOOLS: Tool[] = [CXX, { ...CC, isOptional: true }, ...OTHERS];
