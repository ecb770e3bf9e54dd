// Starts the page of a check, of a comparison or of a trace, whichever the file holds.
import { hasBlock, readJson } from './blocks.js';
import { startCheckPage } from './check-page.js';
import { startDiffPage } from './diff-page.js';
import { h, notice } from './dom.js';
import { startTracePage } from './trace-page.js';

try {
  if (hasBlock('check-0')) {
    startCheckPage(await readJson('check-0'));
  } else if (hasBlock('diff-0')) {
    startDiffPage(await readJson('diff-0'));
  } else {
    await startTracePage(await readJson('report-0'));
  }
} catch (error) {
  document.body.prepend(notice('This report cannot be shown', h('p', String(error))));
  throw error;
}
