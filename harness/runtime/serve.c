#include "program.h"

static bool makes_calls(uint8_t type) {
    return type == PQFARM_FRAME_CALL || type == PQFARM_FRAME_EXCHANGES ||
           type == PQFARM_FRAME_ALTERATIONS;
}

void pqfarm_serve(const struct pqfarm_program *program) {
    pqfarm_board_start(program->clock);
    pqfarm_console_greet(program);

    bool agent_present = false;
    for (;;) {
        const uint8_t byte = pqfarm_board_receive();
        struct pqfarm_frame command;
        if (pqfarm_frame_feed(byte, &command)) {
            agent_present |= command.type == PQFARM_FRAME_HELLO;
            /* With no hello since the start, a reset has wiped what the command was meant for. */
            if (command.at_most_once && !agent_present) {
                continue;
            }
            if (command.at_most_once && makes_calls(command.type)) {
                pqfarm_frame_send(PQFARM_FRAME_STARTED, "", 0);
            }
            pqfarm_obey(program, &command);
        } else if (!agent_present) {
            pqfarm_console_feed(program, byte);
        }
    }
}
