/* A target that a scenario makes up, and that the walker reads from the same process. */
#ifndef MOCK_H
#define MOCK_H

#include "vmglass_decoder.h"

typedef struct mock_target {
    vmg_word size; /* how many of its things the scenario is to make */
    vmg_item items[600];
    size_t item_count;
    vmg_record records[300]; /* the first is the runtime's */
    size_t record_count;
    vmg_decoder decoder;
    vmg_word threads; /* thread n has the id n + 1 */
    vmg_word native_frames;
    vmg_word pinned_level; /* the one native frame whose registers hold `pinned` */
    vmg_word pinned;
    vmg_word searched_bytes; /* of more data that may hold records */
    bool lacks_scratch;
} mock_target;

extern mock_target mock;

#define DESCRIBE(...)                                                                              \
    describe((vmg_item[]){__VA_ARGS__}, sizeof((vmg_item[]){__VA_ARGS__}) / sizeof(vmg_item))
void describe(const vmg_item *items, size_t count);
void publish(unsigned kind, const void *payload);
void *zeroed(size_t count, size_t size);

/* Native frame n has the stack pointer C_STACK + n * C_FRAME_SIZE. */
enum { C_STACK = 1 << 20, C_FRAME_SIZE = 64 };

typedef struct scenario {
    const char *name;
    void (*make)(void);
} scenario;
extern const scenario scenarios[];

#endif
