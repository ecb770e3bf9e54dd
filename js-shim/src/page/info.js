// What a trace's first record says of the page.
import { builtin } from '../builtins/methods.js';
import { inWorker } from '../settings.js';

const MAX_TEXT_LENGTH = 2000;

/** A query or a fragment may hold a secret, and traces are made to be shared. */
function pageAddress() {
  const { protocol, host, pathname } = location;
  return host || protocol === 'file:' ? `${protocol}//${host}${pathname}` : protocol;
}

export function pageInfo() {
  return {
    url: builtin(pageAddress()).slice(0, MAX_TEXT_LENGTH),
    title: inWorker ? undefined : builtin(document.title).slice(0, MAX_TEXT_LENGTH),
    userAgent: navigator.userAgent,
  };
}
