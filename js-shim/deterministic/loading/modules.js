// `import()` cannot be wrapped. So the proxy sends a policy that only reports, and that every script from a
// server breaks. The browser's report tells of each module as its loading begins.
import { nameUnrepeatable } from '../unrepeatable.js';
import { holdWhile, listenFirst, requestFor } from './queue.js';

/** What tells the proxy's policy from one of the page's own. */
const POLICY_MARK = 'glreel.invalid';

let hasProbed = false;

/**
 * Resolves when a module and all that it imports have arrived. It runs none of them, since the name that it
 * asks for cannot be linked.
 * @param {string} address
 */
async function arrivalOf(address) {
  const source = `import { "no such export" as none } from ${JSON.stringify(address)};`;
  const probe = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  await import(probe).catch(() => {});
  URL.revokeObjectURL(probe);
}

/** @param {string} address */
function awaitModule(address) {
  let isLoading = true;
  arrivalOf(address).then(() => (isLoading = false));
  holdWhile(requestFor(address), () => isLoading);
  hasProbed = true;
}

/** @param {SecurityPolicyViolationEvent} report */
function takeReport(report) {
  const { originalPolicy, blockedURI: address, effectiveDirective } = report;
  if (originalPolicy.includes(POLICY_MARK)) {
    report.stopImmediatePropagation();
    const isOfElement = [...document.scripts].some((script) => script.src === address);
    if (/^https?:/.test(address) && !isOfElement) {
      awaitModule(address);
    }
  } else if (hasProbed && address === 'blob' && effectiveDirective.startsWith('script-src')) {
    nameUnrepeatable("the time that import() takes, since the page's policy forbids blob: scripts");
  }
}

/** @param {any} scope */
export function awaitImports(scope) {
  listenFirst(scope, ['securitypolicyviolation'], takeReport);
}
