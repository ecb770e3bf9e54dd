// Keeps what goes into a password field out of the trace. In doubt, input is left out.
import { nameUnrepeatable } from '../unrepeatable.js';
import { focusedElement } from './targets.js';

const SECRET_PURPOSE = /passw|one-time-code|\bcc-/i;
/** The keys that lead out of a field or into one. They type nothing. */
const MOVING_KEYS = ['Tab', 'Enter', 'Escape'];

/** @type {WeakSet<Node>} A button that shows the password makes its field a plain one. */
const formerPasswordFields = new WeakSet();
/** @type {Set<string>} Keys that went down in such a field, and may come up elsewhere. */
const secretKeys = new Set();
/** @type {MutationObserver | undefined} */
let typeObserver;

/** @param {MutationRecord[]} changes */
function noteTypeChanges(changes) {
  for (const { target, oldValue } of changes) {
    if (oldValue?.toLowerCase() === 'password') {
      formerPasswordFields.add(target);
    }
  }
}

/** @param {Document | ShadowRoot} tree */
export function watchPasswordFields(tree) {
  typeObserver ??= new MutationObserver(noteTypeChanges);
  typeObserver.observe(tree, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

/** @param {any} element */
function isTextField(element) {
  return element.localName === 'input' || element.localName === 'textarea' || element.isContentEditable;
}

/** @param {any} element */
function isPasswordField(element) {
  if (!isTextField(element)) {
    return false;
  }
  if (element.type === 'password') {
    formerPasswordFields.add(element);
  }
  noteTypeChanges(typeObserver?.takeRecords() ?? []);
  const purpose = `${element.getAttribute('autocomplete')} ${element.name} ${element.id}`;
  const masking = getComputedStyle(element).getPropertyValue('-webkit-text-security');
  return formerPasswordFields.has(element) || SECRET_PURPOSE.test(purpose) || !['', 'none'].includes(masking);
}

/**
 * No script can look into a closed shadow root that came with the HTML. Its host then seems to have the
 * focus, although it cannot take it, or although text is being edited and it is no field.
 * @param {any} element
 */
function mayHideField(element) {
  if (!element.matches?.(':focus') || isTextField(element) || element.localName === 'canvas') {
    return false;
  }
  const takesFocus = element.tabIndex >= 0 || element.hasAttribute('tabindex');
  return !takesFocus || element.ownerDocument.queryCommandEnabled('insertText');
}

/** @param {any} element It has the focus. */
function takesSecrets(element) {
  return Boolean(element) && (isPasswordField(element) || mayHideField(element));
}

/**
 * @param {any} event
 * @param {any} target
 */
export function isSecret(event, target) {
  const isKey = event.type.startsWith('key');
  const isTyped = isKey || event.type === 'beforeinput';
  const isInField = isTyped ? takesSecrets(target) : isPasswordField(target);
  const wasInField = isKey && secretKeys.has(event.code);
  if (event.type === 'keyup') {
    secretKeys.delete(event.code);
  } else if (isKey && isInField) {
    secretKeys.add(event.code);
  }
  if (isTyped && isInField) {
    nameUnrepeatable('input to a password field, which is never stored');
  }
  return isInField || wasInField;
}

/**
 * A page may answer a key by moving the focus to its password field, which then gets the character.
 * @param {import('./log.js').Entry} entry Of an event that the page has handled.
 */
export function keepsSecret({ type, key, code }) {
  const isKept = type.startsWith('key') && !MOVING_KEYS.includes(key) && takesSecrets(focusedElement());
  if (isKept && type !== 'keyup') {
    secretKeys.add(code);
  }
  return isKept;
}
