// `import()` cannot be wrapped. So the proxy sends a policy that only reports, and that every script from a
// server breaks. The browser's report tells of each module as its loading begins.
import { holdWhile, listenFirst } from './queue.js';
import { describeRequest } from './requests.js';

/** What tells the proxy's policy from one of the page's own. */
const POLICY_MARK = 'glreel.invalid';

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

/** @param {SecurityPolicyViolationEvent} report */
function awaitModule(report) {
  if (!report.originalPolicy.includes(POLICY_MARK)) {
    return;
  }
  report.stopImmediatePropagation();
  const address = report.blockedURI;
  const isOfElement = [...document.scripts].some((script) => script.src === address);
  if (/^https?:/.test(address) && !isOfElement) {
    let isLoading = true;
    arrivalOf(address).then(() => (isLoading = false));
    holdWhile(describeRequest(address), () => isLoading);
  }
}

/** @param {any} scope */
export function awaitImports(scope) {
  listenFirst(scope, ['securitypolicyviolation'], awaitModule);
}
