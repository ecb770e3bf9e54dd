// A finding, as it bears on one call.
import { callout } from '../dom.js';

/** @param {import('../frame.js').Frame} frame @param {number} call */
export function findingCallouts(frame, call) {
  return frame.findingsOf(call).map(({ title, message, calls, subjects }) =>
    callout('warn', title, subjects ? `Here: ${subjects[calls.indexOf(call)]}. ${message}` : message));
}
