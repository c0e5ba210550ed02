// jstat ships no types. These are the functions that distributions.ts uses.
declare module 'jstat' {
  const jStat: {
    ibeta(x: number, a: number, b: number): number;
    combinationln(n: number, k: number): number;
    erfc(x: number): number;
    normal: { inv(p: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, degrees: number): number };
  };
  export default jStat;
}
