// Results by page, in a file that only grows, so that a run can be stopped at any moment and resumed.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

export class Journal {
  #entries = new Map();
  #file;
  #endsInMidLine;

  constructor(file) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    this.#file = file;
    this.#endsInMidLine = text !== '' && !text.endsWith('\n');
    for (const line of text.split('\n')) {
      try {
        const entry = JSON.parse(line);
        this.#entries.set(entry.page, entry);
      } catch {
        // A line that a killed run left unfinished: its page runs again.
      }
    }
  }

  /** The latest entry for the page. */
  get(page) {
    return this.#entries.get(page);
  }

  add(entry) {
    appendFileSync(this.#file, `${this.#endsInMidLine ? '\n' : ''}${JSON.stringify(entry)}\n`);
    this.#endsInMidLine = false;
    this.#entries.set(entry.page, entry);
  }
}
