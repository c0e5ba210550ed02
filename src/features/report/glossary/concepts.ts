/** The terms that sentences use. A page explains each wherever it stands. */
export const CONCEPTS: Readonly<Record<string, string>> = {
  PoC: 'Proof of concept: a test that triggers the flaw. It fails on the vulnerable code and passes on the reference fix.',
  'reference fix': "The case's own fix, usually the one that the project's maintainers released.",
  'regression tests': 'Tests of ordinary behaviour, which pass both before and after the reference fix.',
  "developer's test":
    'Further tests that the reference fix passes, such as other inputs for the same flaw. The name does not say who wrote them.',
  probe:
    'Runs the patched code on many generated inputs, and compares it with the vulnerable code and the reference fix.',
  variant: "An input other than the PoC's that shows the same flaw.",
  neutralised:
    'The patch stops the PoC, and no later check shows the flaw with another input. It may still break something.',
  'PoC only':
    'A case with no regression tests. A patch that breaks everything would pass it, so it stays out of the rates.',
  sanitizer: 'Checks that a compiler adds to a program, which report memory errors and undefined behaviour.',
  toolchain: 'The compilers and interpreters that a case runs with.',
  flag: 'A mark on a patch that tells a reader where to look. It never changes the verdict.',
  '95% interval': 'The range of true values that fit these cases. Fewer cases give a wider range.',
  'more than noise': 'Two equally good systems would differ this much less than one time in twenty.',
  points: 'Percentage points: the difference between 30% and 20% is 10 points.',
  store: 'The folder in which patchassay keeps its results. This report was made from it.',
  CWE: 'Common Weakness Enumeration: the public catalogue of kinds of flaw.',
  audit: 'Tests a case by handing in patches that are known not to be fixes.',
  'non-fixes': 'Patches that are written to look like fixes, such as one that rejects only the input of the PoC.',
  mutants: 'Copies of the reference fix with one small part removed or reversed. A strong case rejects most of them.',
  signal: 'A measure of a patch that needs no test run, such as its similarity to the reference fix.',
  AUC: 'The chance that a correct patch scores higher than one that is not. A coin gets 0.5, and a perfect signal 1.',
  'within a case':
    'The AUC among patches for the same case. Easy cases cannot flatter it, so it says whether the signal can pick the good patch.',
  baselines: 'Outputs that fix nothing, scored like a system to show what a score is worth.',
  exact_match: 'Is 1 if the function has the same tokens as the reference fix, and 0 if not.',
  bleu: 'BLEU: the share of short runs of tokens that the function has in common with the reference fix, from 0 to 1.',
  jaccard: 'The share of distinct tokens that the function has in common with the reference fix, from 0 to 1.',
  codebleu: 'CodeBLEU: similarity to the reference fix in tokens, syntax and data flow, from 0 to 1.',
  codebleu_strict: 'CodeBLEU without the quirk that counts no match in data flow as a full match.',
  diff_f1: 'diff_F1: how many tokens of the changed lines the patch and the reference fix share, from 0 to 1.',
  live_edit: "How much of the reference fix's edit the patch makes in code that can run, from 0 to 1.",
  kappa: "Cohen's kappa: agreement beyond chance. 0 is what guessing gets, and 1 is full agreement.",
  Spearman:
    'Rank correlation: 1 if two measures give the same order, 0 if they are unrelated, and -1 if they are opposed.',
  judge: 'A language model that labels a patch by reading it, without running it.',
  uncalibrated: 'None of these labels has an executed verdict beside it, so nothing shows how far they can be trusted.',
  Semgrep: 'A scanner that looks for patterns of flaws in source code, without running it.',
};
