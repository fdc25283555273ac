/* A runtime with a decoder that GDB lacks, a value printer, and labels from other languages.
 * With -DDECODER_ONLY it is that decoder, as a library for `vm decoder`. */
#include <stdio.h>

#include "vmglass_decoder.h"

static bool show_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_print(text, "secret %llu", slot->word ^ vmg_constant(s, 0));
    return true;
}

static const vmg_decoder decoder = {.size = sizeof decoder, .value = show_value};
VMG_DECODER("secret", decoder);

#ifndef DECODER_ONLY
static uintptr_t key[] = {0xf0};
uintptr_t accumulator = 0xf7;

static vmg_item items[] = {
    VMG_USES_DECODER("secret"),
    VMG_CONSTANTS(key),
    VMG_REGISTER("acc", VMG_VALUE, VMG_PLAIN, VMG_VARIABLE(accumulator)),
    VMG_PRINT_AS("uintptr_t", VMG_VALUE),
};
VMG_RUNTIME("secretive", items);

#ifdef WITH_PRINTER
static void print_value(uintptr_t word, char *buffer, size_t size) {
    snprintf(buffer, size, "own %c", word == 0xf7 ? 'x' : *(const char *)word);
}
VMG_VALUE_PRINTER("secretive", print_value);
#endif

__asm__(".text\n_ZN2vm3runEi: nop\n_RNvCs1234_7mycrate4main: nop\n_D3app4mainFZv: nop\n");

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : : "memory");
}

int main(void) {
    checkpoint();
    printf("%d\n", (int)accumulator);
    return 0;
}
#endif
