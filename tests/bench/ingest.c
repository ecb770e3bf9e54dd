/*
 * Sends the call mix through a proxy into a trace, and measures the proxy's process: its CPU time, socket and
 * disk included, and its peak memory. A child process plays the page. Usage: bench_ingest FILE FRAMES. Prints
 * JSON.
 */
#include "bench/support/call_mix.h"
#include "codec/codec.h"

#include <glreel/proxy.h>
#include <glreel/trace.h>

#include <arpa/inet.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

enum {
    TEXT_MESSAGE = 0x81,
    BINARY_MESSAGE = 0x82,
    CLOSE_MESSAGE = 0x88,
    MASKED = 0x80,
    LONG_LENGTH = 127,
    PEER_FRAMES = 24,
    PEER_LEVEL = 3,
};

static reel_status encode(void *stream, const reel_record *record, reel_error *error) {
    return codec_encode(record, stream, NULL, error);
}

static bool send_all(int socket, const void *data, size_t size) {
    return send(socket, data, size, MSG_NOSIGNAL) == (ssize_t)size;
}

/* Masks the message as a browser does, since unmasking is part of the proxy's work. Empties it. */
static bool send_message(int socket, uint8_t kind, bytes *message) {
    static const char mask[4] = {0x12, 0x34, 0x56, 0x78};
    uint8_t header[14] = {kind, MASKED | (message->size < 126 ? message->size : LONG_LENGTH)};
    size_t length = 2;
    if (message->size >= 126) {
        uint64_t size = htobe64(message->size);
        memcpy(header + length, &size, sizeof size);
        length += sizeof size;
    }
    memcpy(header + length, mask, sizeof mask);
    for (size_t i = 0; i < message->size; i++) {
        message->data[i] ^= mask[i % 4];
    }
    bool sent =
        send_all(socket, header, length + sizeof mask) && send_all(socket, message->data, message->size);
    message->size = 0;
    return sent;
}

static bool play_page(uint16_t port, uint64_t frames) {
    static const char handshake[] = "GET /glreel-socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                                    "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int page = socket(AF_INET, SOCK_STREAM, 0);
    char answer[4096];
    bytes message = {0};
    reel_sink sink = {.user = &message, .record = encode};
    bool good = connect(page, (struct sockaddr *)&address, sizeof address) == 0 &&
                send_all(page, handshake, strlen(handshake)) && recv(page, answer, sizeof answer, 0) > 0 &&
                call_mix_set_up(CALL_MIX_WEBGL1, &sink, NULL) == REEL_OK;
    for (uint64_t frame = 0; good && frame < frames; frame++) {
        good = call_mix_frame(CALL_MIX_WEBGL1, &sink, frame, NULL) == REEL_OK &&
               send_message(page, BINARY_MESSAGE, &message);
        recv(page, answer, sizeof answer, MSG_DONTWAIT);
    }
    good = good && bytes_puts(&message, "{\"type\":\"end\"}") && send_message(page, TEXT_MESSAGE, &message);
    for (ssize_t size = 1; good && size > 0;) {
        size = recv(page, answer, sizeof answer, 0);
        if (size > 0 && memchr(answer, CLOSE_MESSAGE, size)) {
            break;
        }
    }
    bytes_free(&message);
    return good;
}

/* The peer: compressing the same stream in memory and nothing else. */
static double zstd_bytes_per_second(void) {
    bytes stream = {0};
    bytes compressed = {0};
    for (uint64_t frame = 0; frame < PEER_FRAMES; frame++) {
        call_mix_frame(CALL_MIX_WEBGL1, &(reel_sink){.user = &stream, .record = encode}, frame, NULL);
    }
    bytes_reserve(&compressed, ZSTD_compressBound(stream.size));
    double start = cpu_seconds();
    ZSTD_compress(compressed.data, compressed.capacity, stream.data, stream.size, PEER_LEVEL);
    double speed = (double)stream.size / (cpu_seconds() - start);
    bytes_free(&stream);
    bytes_free(&compressed);
    return speed;
}

static double peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

static reel_status open_sink(void *writer, reel_sink *sink, reel_error *error) {
    (void)error;
    *sink = reel_writer_sink(writer);
    return REEL_OK;
}

static reel_status measure(reel_proxy *proxy, const reel_writer *writer, uint64_t frames, reel_error *error) {
    uint16_t port = (uint16_t)strtoul(strrchr(reel_proxy_address(proxy), ':') + 1, NULL, 10);
    pid_t page = fork();
    if (page == 0) {
        _exit(play_page(port, frames) ? 0 : 1);
    }
    double start = cpu_seconds();
    double early_peak = 0;
    int page_status = -1;
    reel_status status = REEL_OK;
    while (status == REEL_OK && page > 0 && waitpid(page, &page_status, WNOHANG) == 0) {
        status = reel_proxy_service(proxy, error);
        if (early_peak == 0 && reel_writer_summary(writer).frames >= frames / 10) {
            early_peak = peak_megabytes();
        }
    }
    double seconds = cpu_seconds() - start;
    double peak = peak_megabytes();
    reel_summary summary = reel_writer_summary(writer);
    if (status != REEL_OK || page_status != 0 || summary.frames != frames || summary.lost) {
        return status != REEL_OK ? status
                                 : reel_error_set(error, REEL_ERROR_IO, "the recording is incomplete");
    }
    double received = (double)reel_proxy_bytes_received(proxy);
    printf("{\"calls\": %.0f, \"megabytes\": %.1f, \"megabytes_per_cpu_second\": %.1f, "
           "\"zstd_megabytes_per_cpu_second\": %.1f, \"peak_megabytes_at_a_tenth\": %.1f, "
           "\"peak_megabytes\": %.1f}\n",
           (double)summary.calls, received / 1e6, received / seconds / 1e6, zstd_bytes_per_second() / 1e6,
           early_peak, peak);
    return REEL_OK;
}

int main(int argc, char **argv) {
    uint64_t frames = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
    if (frames == 0) {
        fputs("usage: bench_ingest FILE FRAMES\n", stderr);
        return 2;
    }
    reel_error error;
    reel_writer *writer = NULL;
    reel_proxy *proxy = NULL;
    reel_status status = reel_writer_open(&(reel_writer_desc){argv[1], .overwrite = true}, &writer, &error);
    if (status == REEL_OK) {
        status =
            reel_proxy_create(&(reel_proxy_desc){.user = writer, .open_sink = open_sink}, &proxy, &error);
    }
    if (status == REEL_OK) {
        status = measure(proxy, writer, frames, &error);
    }
    reel_proxy_destroy(proxy);
    reel_writer_destroy(writer);
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status == REEL_OK ? 0 : 1;
}
