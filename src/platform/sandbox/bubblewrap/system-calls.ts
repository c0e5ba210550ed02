/** System call numbers by instruction set, from the kernel's tables. `id` is the AUDIT_ARCH value. */
const INSTRUCTION_SETS = [
  { name: 'x86-64', id: 0xc000003e, clone: 56, unshare: 272, keys: [248, 249, 250] },
  { name: 'i386', id: 0x40000003, clone: 120, unshare: 310, keys: [286, 287, 288] },
  { name: 'arm64', id: 0xc00000b7, clone: 220, unshare: 97, keys: [217, 218, 219] },
  { name: 'arm', id: 0x40000028, clone: 120, unshare: 337, keys: [309, 310, 311] },
];
const CLONE3 = 435;
const CLONE_NEWUSER = 0x10000000;
const WITHOUT_X32_BIT = 0xbfffffff;

const LOAD = 0x20;
const AND = 0x54;
const IF_EQUAL = 0x15;
const IF_ANY_BIT = 0x45;
const RETURN = 0x06;
const NUMBER = 0;
const INSTRUCTION_SET = 4;
const FIRST_ARGUMENT = 16;
const ALLOW = 0x7fff0000;
const EPERM = 0x50001;
const ENOSYS = 0x50026;

type Instruction = [code: number, operand: number, skipIfTrue?: number, skipIfFalse?: number];

export const CAN_FILTER: boolean = ['x64', 'ia32', 'arm64', 'arm'].includes(process.arch);

/**
 * A seccomp program that refuses two things which namespaces allow: the user's kernel keyring, and new user
 * namespaces, in which a step could mount file systems that no limit counts.
 */
export function systemCallFilter(): Buffer {
  const program: Instruction[] = [
    [LOAD, INSTRUCTION_SET],
    ...INSTRUCTION_SETS.flatMap(({ id, clone, unshare, keys }) =>
      when(id, [
        [LOAD, NUMBER],
        [AND, WITHOUT_X32_BIT],
        // A filter cannot read clone3's flags. On ENOSYS, libc falls back to clone.
        ...[CLONE3, ...keys].flatMap((call) => when(call, [[RETURN, ENOSYS]])),
        ...[clone, unshare].flatMap((call) =>
          when(call, [
            [LOAD, FIRST_ARGUMENT],
            [IF_ANY_BIT, CLONE_NEWUSER, 0, 1],
            [RETURN, EPERM],
            [RETURN, ALLOW],
          ]),
        ),
        [RETURN, ALLOW],
      ]),
    ),
    [RETURN, ENOSYS],
  ];
  return Buffer.concat(program.map(encode));
}

function when(value: number, body: Instruction[]): Instruction[] {
  return [[IF_EQUAL, value, 0, body.length], ...body];
}

function encode([code, operand, skipIfTrue = 0, skipIfFalse = 0]: Instruction): Buffer {
  const bytes = Buffer.from([code, 0, skipIfTrue, skipIfFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
