/* Finds a Chromium and starts it headless, or opens an address in the user's browser. */
#include "recorder/browser.h"

#include "base/file.h"
#include "base/text.h"
#include "inject/deterministic.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
};

static const char *const chromium_names[] = {"chromium", "chromium-browser", "google-chrome",
                                             "google-chrome-stable", "chrome"};

static const char *const common_flags[] = {
    "--headless=new",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--enable-logging=stderr",
    "--hide-scrollbars",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    /* Nothing but the page may use the network. */
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-domain-reliability",
    "--disable-breakpad",
    "--disable-sync",
    "--no-pings",
    /* The last two are the address bar's popups, which cost a renderer of their own although never shown. */
    ("--disable-features=Translate,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,"
     "WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
    /* Nobody sees the page, and it must run all the same. */
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-gpu-watchdog",
    "--use-gl=angle",
    NULL,
};

/* The system's EGL driver is the one that replays, so both draw alike: llvmpipe where there is no GPU. */
static const char *const native_flags[] = {"--use-angle=gles-egl", "--ignore-gpu-blocklist", "--enable-gpu",
                                           NULL};
static const char *const swiftshader_flags[] = {"--use-angle=swiftshader", "--enable-unsafe-swiftshader",
                                                NULL};

static const char *const deterministic_flags[] = {
    "--disable-frame-rate-limit",
    "--disable-gpu-vsync",
    "--screen-info={16384x16384}", /* A window cannot grow past its screen. */
    "--disable-infobars",          /* One would take a part of the page's height, at a time of its own. */
    NULL,
};

static bool is_program(const char *path) {
    return access(path, X_OK) == 0 && !path_is_folder(path);
}

static bool find_program(const char *name, bytes *path) {
    if (strchr(name, '/')) {
        return bytes_puts(path, name) && is_program(name);
    }
    for (const char *at = getenv("PATH"); at && *(at += strspn(at, ":")); at += strcspn(at, ":")) {
        path->size = 0;
        bytes_printf(path, "%.*s/%s", (int)strcspn(at, ":"), at, name);
        if (is_program(bytes_text(path))) {
            return true;
        }
    }
    return false;
}

static void add_word(bytes *list, const char *word) {
    bytes_append(list, (const void *)&word, sizeof word);
}

static void add_words(bytes *list, const char *const *words) {
    for (; words && *words; words++) {
        add_word(list, *words);
    }
}

static reel_status start_in(headless_browser *browser, const reel_browser_desc *desc, const char *address,
                            const char *folder, reel_error *error) {
    char window[48];
    char profile[PATH_MAX + 32];
    char temporary[PATH_MAX + 32];
    char configuration[PATH_MAX + 32];
    const player_window *player = &browser->window;
    uint32_t width = player->width ? player->width : desc->width;
    uint32_t height = player->height ? player->height : desc->height;
    snprintf(window, sizeof window, "--window-size=%u,%u", width ? width : DEFAULT_WIDTH,
             height ? height : DEFAULT_HEIGHT);
    snprintf(profile, sizeof profile, "--user-data-dir=%s/profile", folder);
    snprintf(temporary, sizeof temporary, "TMPDIR=%s", folder);
    snprintf(configuration, sizeof configuration, "XDG_CONFIG_HOME=%s", folder);

    bytes arguments = {0};
    add_words(&arguments, (const char *[]){bytes_text(&browser->path), profile, window, NULL});
    add_words(&arguments, common_flags);
    add_words(&arguments, desc->swiftshader ? swiftshader_flags : native_flags);
    if (geteuid() == 0) {
        add_word(&arguments, "--no-sandbox"); /* Chromium will not start as root with it. */
    }
    add_words(&arguments, browser->is_deterministic ? deterministic_flags : NULL);
    if (player->has_touch) {
        add_word(&arguments, "--touch-events=enabled");
    }
    add_words(&arguments, desc->arguments);
    /* An app's window has no bars, so the page has its whole size, and can change it. The headless
     * shell has no bars anyway, and opens no app. */
    bool is_shell = strstr(basename(bytes_text(&browser->path)), "headless");
    bytes page = {0};
    bytes_printf(&page, "%s%s", browser->is_deterministic && !is_shell ? "--app=" : "", address);
    add_word(&arguments, bytes_text(&page));
    add_word(&arguments, NULL);

    char *variables[] = {temporary, configuration, "EGL_PLATFORM=surfaceless", NULL};
    kept_program program = {BYTES_ITEMS(&arguments, char *), variables, folder, fileno(browser->log)};
    reel_status status = arguments.failed || page.failed ? error_out_of_memory(error)
                                                         : keeper_start(&browser->process, &program, error);
    bytes_free(&page);
    bytes_free(&arguments);
    return status;
}

reel_status headless_find(headless_browser *browser, const reel_browser_desc *desc, reel_error *error) {
    if (desc->program && strstr(basename(desc->program), "firefox")) {
        return reel_error_set(
            error, REEL_ERROR_ARGUMENT,
            "--headless needs Chromium or Chrome, since headless Firefox has no WebGL; use --open "
            "--browser %s on a display",
            desc->program);
    }
    if (desc->program) {
        return find_program(desc->program, &browser->path)
                   ? REEL_OK
                   : reel_error_set(error, REEL_ERROR_IO,
                                    "there is no browser %s; give --browser the path of Chromium or Chrome",
                                    desc->program);
    }
    for (size_t i = 0; i < COUNT_OF(chromium_names); i++) {
        if (find_program(chromium_names[i], &browser->path)) {
            return REEL_OK;
        }
    }
    return reel_error_set(
        error, REEL_ERROR_IO,
        "--headless needs a browser, and neither Chromium nor Chrome is on PATH; install one (on "
        "Debian: apt install chromium), or name it with --browser");
}

reel_status headless_start(headless_browser *browser, const reel_browser_desc *desc, const char *address,
                           reel_error *error) {
    /* Chromium makes a socket below this folder, and a socket's path has at most 107 bytes. */
    const size_t longest_parent = 45;
    const char *parent = temporary_folder();
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/glreel-XXXXXX",
             *parent == '/' && strlen(parent) <= longest_parent ? parent : "/tmp");
    browser->log = tmpfile();
    if (!browser->log || !mkdtemp(folder)) {
        return error_from_errno(error, "cannot make the browser's profile %s", folder);
    }
    return start_in(browser, desc, address, folder, error);
}

void headless_stop(headless_browser *browser, bool console_only, const char *lines[BROWSER_LOG_LINES]) {
    keeper_stop(&browser->process);
    if (!browser->log || fseek(browser->log, 0, SEEK_SET) != 0) {
        return;
    }
    char line[BROWSER_LOG_LINE_SIZE];
    size_t count = 0;
    while (fgets(line, sizeof line, browser->log)) {
        line[strcspn(line, "\n")] = '\0';
        const char *after_prefix = line[0] == '[' ? strstr(line, "] ") : NULL;
        bool is_wanted = line[0] != '\0' && !strstr(line, DETERMINISTIC_POLICY_MARK);
        if (is_wanted && (!console_only || strstr(line, ":CONSOLE"))) {
            COPY_TEXT(browser->last_lines[count % BROWSER_LOG_LINES], after_prefix ? after_prefix + 2 : line);
            count++;
        }
    }
    for (size_t i = count > BROWSER_LOG_LINES ? count - BROWSER_LOG_LINES : 0; i < count; i++) {
        *lines++ = browser->last_lines[i % BROWSER_LOG_LINES];
    }
}

void headless_free(headless_browser *browser) {
    keeper_stop(&browser->process);
    if (browser->log) {
        fclose(browser->log);
    }
    bytes_free(&browser->path);
}

reel_status open_in_browser(const char *browser, const char *address, reel_error *error) {
    const char *arguments[] = {browser ? browser : "xdg-open", address, NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
    }
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    /* In a session of its own, so that Ctrl-C does not close the browser with the last frames unsent. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    pid_t process = 0;
    int failure =
        posix_spawnp(&process, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure ? reel_error_set(error, REEL_ERROR_IO, "cannot run %s: %s; open the address yourself",
                                    arguments[0], strerror(failure))
                   : REEL_OK;
}
