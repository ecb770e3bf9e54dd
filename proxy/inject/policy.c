/*
 * Widens a Content-Security-Policy by what the shim needs. Where a directive that the shim depends on is
 * absent, it is made from the one that stood in for it, so that `default-src` itself allows nothing more.
 */
#include "inject/inject.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n\f"

typedef enum need {
    NEED_SCRIPT,
    NEED_WORKER,
    NEED_SOCKET,
} need;

typedef struct widened_directive {
    need need;
    const char *names[5]; /* The directive, then those that stand in for it. */
} widened_directive;

static const widened_directive widened[] = {
    {NEED_SCRIPT, {"script-src", "default-src"}},
    {NEED_SCRIPT, {"script-src-elem"}},
    {NEED_WORKER, {"worker-src", "child-src", "script-src", "default-src"}},
    {NEED_SOCKET, {"connect-src", "default-src"}},
};

/* These would turn the proxy's http into https, forbid the shim's worker, or hide the page's origin. */
static const char *const dropped[] = {"upgrade-insecure-requests", "require-trusted-types-for", "sandbox"};

static bool is_word(const char *text, const char *word) {
    size_t length = strcspn(text, SPACES ";");
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

static const char *next_word(const char *text) {
    text += strcspn(text, SPACES ";");
    return text + strspn(text, SPACES);
}

static const char *first_directive(const char *policy) {
    return policy + strspn(policy, SPACES ";");
}

static const char *next_directive(const char *directive) {
    return first_directive(directive + strcspn(directive, ";"));
}

static const char *find_governing(const char *policy, const widened_directive *wanted) {
    for (const char *const *name = wanted->names; *name; name++) {
        for (const char *at = first_directive(policy); *at; at = next_directive(at)) {
            if (is_word(at, *name)) {
                return at;
            }
        }
    }
    return NULL;
}

static bool is_kept_as_it_is(const char *directive) {
    for (size_t i = 0; i < COUNT_OF(widened); i++) {
        if (is_word(directive, widened[i].names[0])) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(dropped); i++) {
        if (is_word(directive, dropped[i])) {
            return false;
        }
    }
    return true;
}

static void append_widened(bytes *out, const widened_directive *wanted, const char *governing,
                           const injection *shim) {
    bool strict_dynamic = false;
    bytes_puts(out, wanted->names[0]);
    for (const char *source = next_word(governing); *source && *source != ';'; source = next_word(source)) {
        strict_dynamic |= is_word(source, "'strict-dynamic'");
        if (!is_word(source, "'none'")) {
            bytes_printf(out, " %.*s", (int)strcspn(source, SPACES ";"), source);
        }
    }
    if (wanted->need == NEED_SCRIPT && strict_dynamic) {
        /* Only here: elsewhere a nonce would switch off the page's own 'unsafe-inline'. */
        bytes_printf(out, " 'nonce-%s'", shim->nonce);
    } else if (wanted->need == NEED_SCRIPT) {
        bytes_printf(out, " http://%s" SHIM_SCRIPT_PATH " http://%s" SHIM_WORKER_PATH, shim->authority,
                     shim->authority);
    } else if (wanted->need == NEED_WORKER) {
        bytes_printf(out, " blob: http://%s" SHIM_WORKER_PATH, shim->authority);
    } else {
        /* The shim reads the page's blob: workers, to put itself in front of them. */
        bytes_printf(out, " blob: ws://%s" SHIM_SOCKET_PATH, shim->authority);
    }
    if (shim->authority[0] == '[' && !strict_dynamic) {
        bytes_puts(out, " 'self'"); /* A policy cannot name an IPv6 address. */
    }
    bytes_puts(out, ";");
}

static void append_policy(bytes *out, const char *policy, const injection *shim) {
    for (const char *at = first_directive(policy); *at; at = next_directive(at)) {
        if (is_kept_as_it_is(at)) {
            bytes_printf(out, "%.*s;", (int)strcspn(at, ";"), at);
        }
    }
    for (size_t i = 0; i < COUNT_OF(widened); i++) {
        const char *governing = find_governing(policy, &widened[i]);
        if (governing) {
            append_widened(out, &widened[i], governing, shim);
        }
    }
}

void inject_policy(bytes *out, const char *policy, const injection *shim) {
    char *copy = strdup(policy);
    out->failed |= !copy;
    for (char *rest = copy; rest;) {
        append_policy(out, strsep(&rest, ","), shim);
        bytes_puts(out, rest ? "," : "");
    }
    free(copy);
}
