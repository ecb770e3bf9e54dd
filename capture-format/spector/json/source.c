#include "spector/json/source.h"

#include "spector/temporary.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 16 << 10
};

typedef struct encoding {
    const char *name;
    size_t mark_size;
} encoding;

/* JSON begins with an ASCII character, so the zeros around it tell the encoding where no mark does. */
static encoding detect_encoding(const uint8_t head[4]) {
    if (memcmp(head, "\xEF\xBB\xBF", 3) == 0) {
        return (encoding){NULL, 3};
    }
    bool little_mark = head[0] == 0xFF && head[1] == 0xFE;
    if (little_mark || (head[0] && !head[1])) {
        bool is_wide = !head[2] && !head[3];
        return (encoding){is_wide ? "UTF-32LE" : "UTF-16LE", little_mark ? 2u << is_wide : 0};
    }
    if (!head[0] && !head[1] && head[3]) {
        return (encoding){"UTF-32BE", head[2] == 0xFE ? 4 : 0};
    }
    bool big_mark = head[0] == 0xFE && head[1] == 0xFF;
    return big_mark || (!head[0] && head[1]) ? (encoding){"UTF-16BE", big_mark ? 2 : 0} : (encoding){0};
}

/* A character that the file's end cuts in two is left out: the JSON is then cut off too, and says so. */
static reel_status recode(FILE *from, FILE *to, const char *name, reel_error *error) {
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) {
        return error_from_errno(error, "cannot convert from %s", name);
    }
    char input[CHUNK_SIZE];
    char output[CHUNK_SIZE * 2];
    reel_status status = REEL_OK;
    size_t held = 0;
    for (size_t count; status == REEL_OK && (count = fread(input + held, 1, sizeof input - held, from));) {
        char *in = input;
        char *out = output;
        size_t room = sizeof output;
        held += count;
        if (iconv(converter, &in, &held, &out, &room) == (size_t)-1 && errno == EILSEQ) {
            status = error_set(error, REEL_ERROR_FORMAT, "byte %jd: malformed %s; save the capture again",
                               (intmax_t)ftello(from) - (intmax_t)held, name);
        }
        fwrite(output, 1, sizeof output - room, to);
        memmove(input, in, held);
    }
    iconv_close(converter);
    if (status == REEL_OK && (ferror(from) || fflush(to) != 0 || ferror(to))) {
        return error_from_errno(error, "cannot make a temporary copy in UTF-8");
    }
    return status;
}

static reel_status open_regular(const char *path, FILE **file, reel_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        return error_set(error, REEL_ERROR_IO, "not a regular file; a capture is read more than once");
    }
    *file = fopen(path, "rbe");
    return *file ? REEL_OK : error_from_errno(error, "cannot open");
}

static encoding skip_mark(FILE *file) {
    uint8_t head[4] = {' ', ' ', ' ', ' '};
    encoding found = fread(head, 1, sizeof head, file) > 0 ? detect_encoding(head) : (encoding){0};
    fseek(file, (long)found.mark_size, SEEK_SET);
    return found;
}

reel_status json_source_open(json_source *source, const char *path, reel_error *error) {
    *source = (json_source){0};
    reel_status status = open_regular(path, &source->file, error);
    if (status != REEL_OK) {
        return status;
    }
    encoding found = skip_mark(source->file);
    if (!found.name) {
        source->start = found.mark_size;
        return REEL_OK;
    }
    FILE *original = source->file;
    temporary_file copy;
    status = temporary_file_open(&copy, error);
    *source = (json_source){.file = copy.stream, .is_recoded = true};
    if (status == REEL_OK) {
        status = recode(original, source->file, found.name, error);
    }
    fclose(original);
    return status;
}

void json_source_close(json_source *source) {
    if (source->file) {
        fclose(source->file);
    }
    *source = (json_source){0};
}

void json_source_peek(const char *path, char *text, size_t size) {
    size_t length = 0;
    FILE *file = NULL;
    if (open_regular(path, &file, NULL) == REEL_OK) {
        skip_mark(file);
        char head[CHUNK_SIZE];
        size_t count = fread(head, 1, sizeof head, file);
        for (size_t i = 0; i < count && length + 1 < size; i++) {
            if (head[i] && !strchr(" \t\r\n", head[i])) {
                text[length++] = head[i];
            }
        }
        fclose(file);
    }
    text[length] = '\0';
}

void json_source_locate(const json_source *source, uint64_t offset, reel_error *error) {
    uint64_t line = 1;
    uint64_t column = 1;
    char chunk[CHUNK_SIZE];
    for (uint64_t at = source->start; at < offset;) {
        size_t wanted = offset - at < sizeof chunk ? (size_t)(offset - at) : sizeof chunk;
        ssize_t count = pread(fileno(source->file), chunk, wanted, (off_t)at);
        if (count <= 0) {
            break;
        }
        for (ssize_t i = 0; i < count; i++) {
            line += chunk[i] == '\n';
            column = chunk[i] == '\n' ? 1 : column + ((chunk[i] & 0xC0) != 0x80);
        }
        at += (uint64_t)count;
    }
    if (source->is_recoded) {
        error_prefix(error, "line %" PRIu64 ", column %" PRIu64, line, column);
    } else {
        error_prefix(error, "line %" PRIu64 ", column %" PRIu64 " (byte %" PRIu64 ")", line, column, offset);
    }
}
