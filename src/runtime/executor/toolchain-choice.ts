import type { Case } from '../../inputs/cases/schema.js';
import { InputError } from '../../lib/errors.js';
import type { GradedCandidate } from '../../store/candidate-records.js';

export const TOOLCHAIN_CHOICES = ['pinned', 'host'] as const;

export type ToolchainChoice = (typeof TOOLCHAIN_CHOICES)[number];

export const HOST_TOOLCHAIN_FLAG = 'host-toolchain';

export function wantsHost({ toolchain = 'pinned' }: { toolchain?: ToolchainChoice }): boolean {
  if (!TOOLCHAIN_CHOICES.includes(toolchain))
    throw new InputError(`toolchain must be ${TOOLCHAIN_CHOICES.join(' or ')}, not ${toolchain}`);
  return toolchain === 'host';
}

/** The cases as they are to run: without their pins, if the host's tools were asked for. */
export function withChosenToolchain(cases: readonly Case[], options: { toolchain?: ToolchainChoice }): Case[] {
  if (!wantsHost(options)) return [...cases];
  return cases.map(({ toolchain, ...spec }) => ({ ...spec, ignoresPins: toolchain !== undefined }));
}

export function withToolchainFlag<Graded extends GradedCandidate>(graded: Graded, { ignoresPins }: Case): Graded {
  if (!ignoresPins) return graded;
  const flags = [...graded.remarks.flags, HOST_TOOLCHAIN_FLAG];
  return { ...graded, remarks: { ...graded.remarks, flags } };
}
