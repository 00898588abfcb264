#include "frames.h"

#include <string.h>

#include "board.h"
#include "crc32.h"
#include "little_endian.h"

/* RFC 1055. */
enum { END = 0xC0, ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };
enum { HEADER_BYTES = 2, CRC_BYTES = 4, COMMAND_BITS = 0x0F };

static struct {
    uint8_t bytes[HEADER_BYTES + PQFARM_MAX_PAYLOAD + CRC_BYTES];
    size_t length;
    bool escaped, spoilt;
} incoming PQFARM_STATE;

static uint8_t sequence PQFARM_STATE;

/* The last reply, refusal or fault, in case the line damages it. */
static struct {
    uint8_t payload[PQFARM_MAX_PAYLOAD];
    size_t length;
    uint8_t type, sequence;
} answer PQFARM_STATE;

static void transmit(uint8_t type, const void *payload, size_t length);

static bool finish_frame(struct pqfarm_frame *frame) {
    const size_t length = incoming.length;
    const bool whole = !incoming.spoilt && !incoming.escaped && length >= HEADER_BYTES + CRC_BYTES;
    incoming.length = 0;
    incoming.escaped = incoming.spoilt = false;
    if (!whole) {
        return false;
    }
    const size_t checked = length - CRC_BYTES;
    if (pqfarm_crc32(0, incoming.bytes, checked) != pqfarm_load32(incoming.bytes + checked)) {
        return false;
    }
    sequence = incoming.bytes[1];
    const uint8_t type = incoming.bytes[0];
    frame->at_most_once = (type & ~COMMAND_BITS) == PQFARM_FRAME_AT_MOST_ONCE;
    if (frame->at_most_once && answer.type && answer.sequence == sequence) {
        transmit(answer.type, answer.payload, answer.length);
        return false;
    }
    frame->type = frame->at_most_once ? type & COMMAND_BITS : type;
    frame->payload = incoming.bytes + HEADER_BYTES;
    frame->length = checked - HEADER_BYTES;
    return true;
}

bool pqfarm_frame_feed(uint8_t byte, struct pqfarm_frame *frame) {
    if (byte == END) {
        return finish_frame(frame);
    }
    if (incoming.escaped) {
        incoming.escaped = false;
        incoming.spoilt |= byte != ESCAPED_END && byte != ESCAPED_ESCAPE;
        byte = byte == ESCAPED_END ? END : ESCAPE;
    } else if (byte == ESCAPE) {
        incoming.escaped = true;
        return false;
    }
    if (incoming.length < sizeof incoming.bytes) {
        incoming.bytes[incoming.length++] = byte;
    } else {
        incoming.spoilt = true;
    }
    return false;
}

static void send_escaped(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == END || bytes[i] == ESCAPE) {
            pqfarm_board_send(ESCAPE);
            pqfarm_board_send(bytes[i] == END ? ESCAPED_END : ESCAPED_ESCAPE);
        } else {
            pqfarm_board_send(bytes[i]);
        }
    }
}

static void transmit(uint8_t type, const void *payload, size_t length) {
    const uint8_t header[HEADER_BYTES] = {type, sequence};
    uint8_t crc[CRC_BYTES];
    pqfarm_store32(crc, pqfarm_crc32(pqfarm_crc32(0, header, sizeof header), payload, length));

    pqfarm_board_send(END);
    send_escaped(header, sizeof header);
    send_escaped(payload, length);
    send_escaped(crc, sizeof crc);
    pqfarm_board_send(END);
    pqfarm_board_flush();
}

void pqfarm_frame_send(uint8_t type, const void *payload, size_t length) {
    const bool is_reply = (type & ~COMMAND_BITS) == PQFARM_FRAME_REPLY;
    if (is_reply || type == PQFARM_FRAME_REFUSAL || type == PQFARM_FRAME_FAULT) {
        memcpy(answer.payload, payload, length);
        answer.length = length;
        answer.type = type;
        answer.sequence = sequence;
    }
    transmit(type, payload, length);
}

void pqfarm_frame_send_fault(const struct pqfarm_fault *fault) {
    uint8_t payload[1 + 4 + 4 * 8];
    uint8_t *at = pqfarm_put8(payload, fault->in_call);
    at = pqfarm_put32(at, fault->cause);
    at = pqfarm_put64(at, fault->pc);
    at = pqfarm_put64(at, fault->lr);
    at = pqfarm_put64(at, fault->sp);
    pqfarm_put64(at, fault->address);
    pqfarm_frame_send(PQFARM_FRAME_FAULT, payload, sizeof payload);
}
