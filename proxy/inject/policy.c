/*
 * Widens a Content-Security-Policy by what the shim needs. Where a directive that the shim depends on is
 * absent, it is made from the one that stood in for it, so that `default-src` itself allows nothing more.
 */
#include "inject/inject.h"
#include "inject/sources.h"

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

static bool is_kept(const char *directive) {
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

static void append_source(bytes *out, const char *source, const injection *shim) {
    bytes word = {0};
    bytes_append(&word, source, strcspn(source, SPACES ";"));
    bytes_printf(out, " %s", bytes_text(&word));
    if (shim->fronted) {
        source_append_counterparts(out, bytes_text(&word), shim);
    }
    out->failed |= word.failed;
    bytes_free(&word);
}

static void append_kept(bytes *out, const char *directive, const injection *shim) {
    if (is_word(directive, "report-uri") || is_word(directive, "report-to") ||
        is_word(directive, "trusted-types")) {
        bytes_printf(out, "%.*s;", (int)strcspn(directive, ";"), directive); /* These list no sources. */
        return;
    }
    bytes_append(out, directive, strcspn(directive, SPACES ";"));
    for (const char *source = next_word(directive); *source && *source != ';'; source = next_word(source)) {
        append_source(out, source, shim);
    }
    bytes_puts(out, ";");
}

static void append_widened(bytes *out, const widened_directive *wanted, const char *governing,
                           const injection *shim) {
    bool strict_dynamic = false;
    bytes_puts(out, wanted->names[0]);
    for (const char *source = next_word(governing); *source && *source != ';'; source = next_word(source)) {
        strict_dynamic |= is_word(source, "'strict-dynamic'");
        if (!is_word(source, "'none'")) {
            append_source(out, source, shim);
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
        if (shim->is_answered) {
            bytes_printf(out, " http://%s" SHIM_SOCKET_PATH, shim->authority);
        }
    }
    if (wanted->need == NEED_SOCKET && shim->is_service_worker) {
        bytes_printf(out, " http://%s/", shim->authority); /* It fetches the shim, and has pages rewritten. */
    }
    if (shim->authority[0] == '[' && !strict_dynamic) {
        bytes_puts(out, " 'self'"); /* A policy cannot name an IPv6 address. */
    }
    bytes_puts(out, ";");
}

static void append_policy(bytes *out, const char *policy, const injection *shim) {
    for (const char *at = first_directive(policy); *at; at = next_directive(at)) {
        if (is_kept(at)) {
            append_kept(out, at, shim);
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
