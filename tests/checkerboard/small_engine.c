/* An english engine that plays its first legal move, and misbehaves on `set fault NAME`.
   With `set log FILE` it writes down how it is called. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WHITE = 1, BLACK = 2, MAN = 4, KING = 8 };

static char fault[256], name[256] = "Small", book[256];
static FILE *journal;
static int searches;

static int step(int board[8][8], int color, int x, int y, int length) {
    int piece = board[x][y];
    for (int way = 0; way < 4 && piece & color; way++) {
        int dx = way & 1 ? 1 : -1, dy = way & 2 ? 1 : -1, tx = x + length * dx, ty = y + length * dy;
        if (piece & MAN && dy != (color == BLACK ? 1 : -1)) continue;
        if (tx < 0 || tx > 7 || ty < 0 || ty > 7 || board[tx][ty]) continue;
        if (length == 2 && !(board[x + dx][y + dy] & (3 ^ color))) continue;
        int crowns = piece & MAN && (ty == 0 || ty == 7);
        board[x][y] = board[x + dx][y + dy] = 0;
        board[tx][ty] = crowns ? color | KING : piece;
        if (length == 2 && !crowns) step(board, color, tx, ty, 2);
        return 1;
    }
    return 0;
}

int getmove(int board[8][8], int color, double seconds, char *status, volatile int *play_now,
            int info, int more_info, void *record) {
    printf("return 0 - chatter that looks like an answer\n");
    fflush(stdout);
    if (journal) fprintf(journal, "getmove %.3f %d %d\n", seconds, info, more_info), fflush(journal);
    sprintf(status, "depth 7 value=-35");
    if (++searches > 1) { /* The first is the one before the game. */
        if (!strcmp(fault, "crash") && searches == 3) abort();
        if (!strcmp(fault, "idle")) return 3;
        if (!strcmp(fault, "cheat")) memset(board, 0, sizeof(int[64]));
        while (!strcmp(fault, "hang") || (!strcmp(fault, "slow") && !*play_now && !(info & 1))) {
            usleep(1000);
        }
    }
    for (int length = 2; length > 0; length--) {
        for (int index = 0; index < 64; index++) {
            if (step(board, color, index / 8, index % 8, length)) return 3;
        }
    }
    return 2;
}

int enginecommand(char *command, char *reply) {
    if (journal) fprintf(journal, "%s\n", command), fflush(journal);
    if (!strncmp(command, "set log ", 8)) return (journal = fopen(command + 8, "a")) != NULL;
    if (sscanf(command, "set fault %s", fault) == 1) return 1;
    if (!strcmp(command, "name")) return sprintf(reply, "%s", getenv("SMALL_NAME") ?: name) > 0;
    if (!strcmp(command, "about")) return sprintf(reply, "%s", getenv("SMALL_ABOUT") ?: name) > 0;
    if (!strcmp(command, "get book")) return sprintf(reply, "%s", book) > 0;
    sscanf(command, "set book %s", book); /* Obeyed but reported as a failure, as by Cake */
    strcpy(reply, "?");
    return 0;
}
