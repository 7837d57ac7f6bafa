/* A CheckerBoard engine that passes every call to `dxp-engine checkerboard`, its child process.

   Compile it with -DRULES='"english"' -DGAME_TYPE=21, or those of another variant. The lines
   are those of dxp_engine/protocols/checkerboard/calls.py. It has no thread of its own, so it
   can be unloaded at any time between calls. */

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef START_SECONDS
#define START_SECONDS 60 /* A virus scanner may read all of Python first. */
#endif
#ifndef ANSWER_SECONDS
#define ANSWER_SECONDS 15
#endif
#define POLL_MILLISECONDS 10
#define LINE_BYTES 4096
#define TEXT_BYTES 1024
/* CheckerBoard takes a name or a setting into this much, whatever its interface says. */
#define SHORT_TEXT_BYTES 200
#define BOARD_INTS 64
#define RECORD_INTS 67
#define RESULT_UNKNOWN 3

enum { CHILD_ENDED = 0, CHILD_SILENT = -1 };

#ifdef _WIN32
#include "child_windows.h"
#else
#include "child_posix.h"
#endif

typedef struct {
    int busy, code, count;
    int numbers[BOARD_INTS + RECORD_INTS];
    char text[TEXT_BYTES];
} Answer;

/* All under the lock */
static int running, cannot_start;
static char unread[LINE_BYTES], last_words[TEXT_BYTES / 2], failure[TEXT_BYTES];
static size_t unread_length;

static void copy_text(char *target, size_t room, const char *text) {
    size_t length = 0;
    for (; text[length] && length + 1 < room; length++) {
        target[length] = text[length] == '\x1f' ? '\n' : text[length];
    }
    target[length] = 0;
}

static int parse_answer(char *line, Answer *answer) {
    answer->count = 0;
    answer->busy = strncmp(line, "busy ", 5) == 0;
    if (answer->busy) {
        line += 4;
    } else if (strncmp(line, "return ", 7) == 0) {
        answer->code = (int)strtol(line + 7, &line, 10);
        if (strncmp(line, " - ", 3) == 0) line += 2;
        else while (*line && answer->count < BOARD_INTS + RECORD_INTS) {
            answer->numbers[answer->count++] = (int)strtol(line + 1, &line, 10);
            if (*line != ',') break;
        }
    } else {
        return 0;
    }
    copy_text(answer->text, sizeof answer->text, line + (*line == ' '));
    return 1;
}

/* Returns 1, CHILD_ENDED or CHILD_SILENT. Any line that is no answer comes from its stderr. */
static int receive(Answer *answer, int seconds) {
    long long deadline = milliseconds() + 1000LL * seconds;
    for (;;) {
        char *end = memchr(unread, '\n', unread_length);
        if (!end && unread_length == sizeof unread) end = unread + unread_length - 1;
        if (end) {
            *end = 0;
            unread[strcspn(unread, "\r")] = 0;
            int answered = parse_answer(unread, answer);
            if (answered || *unread) copy_text(last_words, sizeof last_words, answered ? "" : unread);
            unread_length -= (size_t)(end + 1 - unread);
            memmove(unread, end + 1, unread_length);
            if (answered) return 1;
            continue;
        }
        long long left = deadline - milliseconds();
        if (left <= 0) return CHILD_SILENT;
        int count = child_read(unread + unread_length, sizeof unread - unread_length, (int)left);
        if (count <= 0) return count;
        unread_length += (size_t)count;
    }
}

static int exchange(const char *request, Answer *answer, int seconds) {
    child_write(request, strlen(request)); /* If it has gone, its last words are still to be read. */
    int state = receive(answer, seconds);
    if (state == 1) return 1;
    char how[64];
    child_stop(state == CHILD_ENDED ? 1000 : 0, how, sizeof how);
    if (state == CHILD_SILENT) snprintf(how, sizeof how, "gave no answer in %d s", seconds);
    snprintf(failure, sizeof failure, "dxp-engine %s%s%s", how, *last_words ? ": " : "", last_words);
    return running = 0;
}

static int start(void) {
    Answer answer;
    unread_length = *last_words = 0;
    running = child_start(failure, sizeof failure)
              && exchange("command get protocolversion\n", &answer, START_SECONDS);
    cannot_start = !running;
    return running;
}

/* Returns 0, with the cause as the answer's text, if no answer came. A child that could not start
   is tried again only for a move, or the GUI would wait for it at each of its many commands. */
static int call(const char *request, Answer *answer) {
    int for_move = strncmp(request, "getmove", 7) == 0, polls = strncmp(request, "poll", 4) == 0;
    lock();
    if (running && !polls && child_has_ended()) {
        child_stop(0, failure, sizeof failure);
        running = 0;
    }
    if (!running && !polls && (for_move || !cannot_start)) start();
    int answered = running && exchange(request, answer, ANSWER_SECONDS);
    if (!answered) {
        answer->busy = answer->code = answer->count = 0;
        copy_text(answer->text, sizeof answer->text, failure);
    }
    unlock();
    return answered;
}

static void append_board(char *request, int board[8][8]) {
    request += strlen(request);
    for (int index = 0; index < BOARD_INTS; index++) {
        request += sprintf(request, "%c%d", index ? ',' : ' ', board[index / 8][index % 8]);
    }
    strcpy(request, "\n");
}

EXPORT int getmove(int board[8][8], int color, double seconds, char *status,
                   volatile int *play_now, int info, int more_info, int *record) {
    char request[LINE_BYTES];
    Answer answer;
    /* A whole number, since the GUI's locale decides how a fraction is written. */
    long long microseconds = seconds > 1e9 ? 1000000000000000 : seconds > 0 ? seconds * 1e6 : 0;
    sprintf(request, "getmove %d %lld %d %d", color, microseconds, info, more_info);
    append_board(request, board);
    for (;;) {
        int answered = call(request, &answer);
        copy_text(status, TEXT_BYTES, answer.text);
        if (!answered) return RESULT_UNKNOWN;
        if (!answer.busy) break;
        sprintf(request, "poll %d %d\n", play_now && *play_now, POLL_MILLISECONDS);
    }
    if (answer.count == BOARD_INTS + RECORD_INTS) {
        memcpy(board, answer.numbers, BOARD_INTS * sizeof(int));
        if (record) memcpy(record, answer.numbers + BOARD_INTS, RECORD_INTS * sizeof(int));
    }
    return answer.code;
}

EXPORT int islegal(int board[8][8], int color, int from, int to, int *record) {
    char request[LINE_BYTES];
    Answer answer;
    sprintf(request, "islegal %d %d %d", color, from, to);
    append_board(request, board);
    if (!call(request, &answer) || answer.count != RECORD_INTS) return 0;
    if (record) memcpy(record, answer.numbers, RECORD_INTS * sizeof(int));
    return 1;
}

EXPORT int enginecommand(const char *command, char *reply) {
    char request[LINE_BYTES];
    Answer answer;
    if (strlen(command) + sizeof "command \n" > sizeof request) {
        strcpy(reply, "the command is too long");
        return 0;
    }
    sprintf(request, "command %s\n", command);
    for (char *at = request; at[1]; at++) {
        if (*at == '\n' || *at == '\r') *at = ' ';
    }
    if (strcmp(command, "help") == 0) return help_page(reply, SHORT_TEXT_BYTES);
    int is_about = strcmp(command, "about") == 0;
    if (!call(request, &answer)) {
        /* The GUI shows these two, and keeps its board by the third. */
        answer.code = is_about || strcmp(command, "name") == 0;
        if (strcmp(command, "get gametype") == 0) answer.code = sprintf(answer.text, "%d", GAME_TYPE) > 0;
    }
    int is_long = is_about || strncmp(command, "get movelist", 12) == 0;
    copy_text(reply, is_long ? TEXT_BYTES : SHORT_TEXT_BYTES, answer.text);
    return answer.code;
}
