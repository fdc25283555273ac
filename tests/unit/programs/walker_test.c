/* The walker on mock memory, as a 32-bit big-endian target and a 64-bit little-endian one.
 * Run it under ASan and UBSan. With "doubles", it prints the hexadecimal doubles on its input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "listings/walker.h"

enum {
    BASE = 0x10000,
    ITEMS = BASE + 0x100,
    STACK = BASE + 0x2000,
    TOP = BASE + 0x1f00,
    SIZE = 0x20000
};

static unsigned char memory[SIZE];
static unsigned word;
static bool big;
static char output[1 << 20];
static size_t output_length;
static int failures;

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *text, int line) {
    if (!holds)
        failures += printf("line %d, %u-byte words: %s\n%s\n", line, word, text, output) != 0;
}

static void put(vmg_word address, vmg_word value, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        memory[address - BASE + (big ? size - 1 - i : i)] = (unsigned char)(value >> 8 * i);
}

static vmg_reply mock_read(void *context, vmg_word address, void *buffer, size_t size) {
    (void)context;
    if (address < BASE || address - BASE > SIZE || size > SIZE - (address - BASE))
        return VMG_NO;
    memcpy(buffer, memory + (address - BASE), size);
    return VMG_YES;
}

static vmg_reply mock_ask(void *context, const vmg_question *question, vmg_answer *answer) {
    (void)context;
    *answer = (vmg_answer){{BASE, BASE + 72, 1}, ""};
    return question->kind == VMG_ASK_REGISTRY && question->a == 0 ? VMG_YES : VMG_NO;
}

static vmg_reply mock_write(void *context, const char *text, size_t size) {
    (void)context;
    if (size >= sizeof output - output_length)
        return VMG_ABORT;
    memcpy(output + output_length, text, size);
    output[output_length += size] = '\0';
    return VMG_YES;
}

/* No scratch and two pages of cache: the least that any environment gives. */
static vmg_status ask(const char *query, uint64_t flags) {
    static vmg_walker walker;
    static unsigned char pages[2][VMG_PAGE_SIZE];
    vmg_environment environment = {.read = mock_read,
                                   .ask = mock_ask,
                                   .write = mock_write,
                                   .pages = pages[0],
                                   .page_count = 2};
    vmg_request request = {.flags = flags, .engine = -1, .choice = -1, .thread = -1};
    COPY(request.query, query);
    output[output_length = 0] = '\0';
    vmg_status status = vmg_run_query(vmg_begin(&walker, &environment, &request));
    if (status == VMG_REFUSED)
        COPY(output, walker.session.found.refusal);
    return status;
}

static void put_descriptor(const vmg_item *items, size_t count) {
    static const unsigned char magic[] = {VMG_MAGIC_BYTES};
    memcpy(memory, magic, sizeof magic);
    put(BASE + 8, VMG_BYTE_ORDER_MARK, 2);
    put(BASE + 10, VMG_FORMAT_VERSION, 2);
    memory[12] = (unsigned char)word;
    memory[13] = VMG_RECORD_RUNTIME;
    memcpy(memory + 16, "mock", 5);
    put(BASE + 48, BASE, word);
    put(BASE + 48 + word, ITEMS, word);
    put(BASE + 48 + 2 * word, count, word);
    for (size_t i = 0; i < count; i++) {
        vmg_word at = ITEMS + i * (48 + word);
        memcpy(memory + (at - BASE), &items[i], 40);
        put(at + 40, items[i].place.base, word);
        put(at + 40 + word, (uint32_t)items[i].place.offset, 4);
        memcpy(memory + (at - BASE) + 44 + word, &items[i].place.origin, 4);
    }
}

/* Frames of 16 bytes: a 4-byte link, a 4-byte line and an 8-byte value. */
static void put_stack(unsigned frames, bool in_zone) {
    vmg_item items[] = {
        VMG_ZONE("stack", VMG_GROWS_UP),
        VMG_START(VMG_NUMBER(STACK)),
        VMG_SIZE(VMG_NUMBER(0x10000)),
        VMG_REGISTER("fp", VMG_POINTER_TO("stack"), VMG_TOP, VMG_MEMORY(TOP, 4)),
        VMG_STACK("calls", VMG_CALLS, "fp"),
        VMG_FRAME("frame", "stack", char[16]),
        VMG_SLOT("link", VMG_POINTER, VMG_LINK, VMG_BYTES(0, 4)),
        VMG_SLOT("line", VMG_INTEGER, VMG_LINE, VMG_BYTES(4, 4)),
        VMG_SLOT("x", VMG_INTEGER, VMG_PLAIN, VMG_BYTES(8, 8)),
    };
    items[5].text[sizeof "frame"] = in_zone ? 's' : '\0';
    memset(memory, 0, sizeof memory);
    put_descriptor(items, LENGTH(items));
    for (unsigned i = 0; i < frames; i++) {
        put(STACK + 16 * i, i ? STACK + 16 * (i - 1) : 0, 4);
        put(STACK + 16 * i + 4, 1 + i % 3, 4);
        put(STACK + 16 * i + 8, 0 - (vmg_word)i, 8);
    }
    put(TOP, STACK + 16 * (frames - 1), 4);
}

static size_t lines(void) {
    size_t count = 0;
    for (const char *c = output; *c; c++)
        count += *c == '\n';
    return count;
}

static void test_walking(void) {
    put_stack(3000, true);
    CHECK(ask("bt", VMG_ALL) == VMG_OK && lines() == 3000);
    CHECK(ask("bt", 0) == VMG_OK && lines() == 10 &&
          strstr(output, "2991 frames left out, repeating the 3 above"));
    CHECK(ask("locals", 0) == VMG_OK && strstr(output, "x = -2999 "));
    CHECK(ask("check", VMG_JSON) == VMG_OK && strstr(output, "\"frames\": 3000"));
    CHECK(ask("regs", 0) == VMG_OK && strstr(output, word == 4 ? "stack+11996" : "stack+5998"));
}

static void test_loops(void) {
    for (int in_zone = 0; in_zone < 2; in_zone++) {
        put_stack(100, in_zone);
        put(STACK + 16 * 40, STACK + 16 * 70, 4);
        CHECK(ask("bt", VMG_ALL) == VMG_DAMAGED && lines() == 61 && strstr(output, "loops"));
        put(STACK + 16 * 40, 0xfffffff8, 4);
        CHECK(ask("bt", VMG_ALL) == VMG_DAMAGED && lines() == 61);
    }
}

static void test_refusals(void) {
    put_stack(1, true);
    CHECK(ask("choices", 0) == VMG_REFUSED && strstr(output, "no choice points"));
    put(BASE + 10, 2, 2);
    CHECK(ask("bt", 0) == VMG_REFUSED && strstr(output, "format version 2"));
}

/* Whatever the frames, the rows shown and the runs hidden must tile the stack and keep its ends. */
static void test_folding(void) {
    unsigned long long seed = 1;
    for (int round = 0; round < 300; round++) {
        fold_plan plan = {.total = 0};
        for (int runs = 1 + round % 40; runs; runs--) {
            seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
            for (unsigned i = 0; i < 1 + (seed >> 40) % 60; i++)
                vmg_plan_frame(&plan,
                               &(vmg_frame){.pc = (seed >> 60) + i % (1 + (seed >> 33) % 10)});
        }
        vmg_finish_plan(&plan);
        vmg_word index = 0;
        vmg_word rows = 0;
        bool last_was_shown = false;
        for (; index < plan.total; rows++) {
            span hidden = vmg_hidden_from(&plan, index);
            last_was_shown = !hidden.count;
            index += hidden.count ? hidden.count : 1;
        }
        CHECK(index == plan.total && last_was_shown && rows <= HEAD_ROWS + TAIL_ROWS + 1 &&
              !vmg_hidden_from(&plan, 0).count);
    }
}

static void test_text(void) {
    char buffer[32];
    vmg_text text = VMG_TEXT(buffer);
    long long number;
    vmg_print(&text, "%5d|%03u|%llx|%.*s|%lld", -12, 7U, 255ULL, 2, "abc", (long long)INT64_MIN);
    CHECK(strcmp(buffer, "  -12|007|ff|ab|-92233720368547") == 0 && text.cut);
    CHECK(vmg_parse_integer("-9223372036854775808", &number) && number == INT64_MIN);
    CHECK(!vmg_parse_integer("9223372036854775808", &number) && !vmg_parse_integer("0x", &number) &&
          !vmg_parse_integer("", &number));
    CHECK(vmg_name_match("'sel'/3", "sel/3") > vmg_name_match("sel", "sel/3") &&
          !vmg_name_match("se", "sel/3"));
    CHECK(vmg_name_match("append", "list.append/3-0") && !vmg_name_match("sel", "sel-ect/3"));
}

static int print_doubles(void) {
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        vmg_word bits = strtoull(line, NULL, 16);
        vmg_text text = VMG_TEXT(line);
        vmg_print_double(&text, bits);
        puts(line);
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "doubles") == 0)
        return print_doubles();
    for (word = 4; word <= 8; word += 4) {
        big = word == 4;
        test_walking();
        test_loops();
        test_refusals();
    }
    test_folding();
    test_text();
    return failures != 0;
}
