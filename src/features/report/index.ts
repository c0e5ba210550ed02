// What other features may use.
export { isCorrect } from './analysis/rates.js';
export { resultsOf, type Study, type StudyOptions, withStudy } from './analysis/study.js';
export { type Block, lead, note, table, text, when } from './document.js';
export { type JunitTest, junitText } from './formats/junit.js';
export { blocksAsMarkdown } from './formats/markdown.js';
export { type Report, report } from './report.js';
