/* Where Linux keeps each machine's registers, in a core and for ptrace alike. */
#include "host/architectures.h"

#include <elf.h>

static const unsigned char x86_64_positions[] = {10, 12, 11, 5, 13, 14, 4, 19, 9,
                                                 8,  7,  6,  3, 2,  1,  0, 16};
static const char *const x86_64_names[] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi",
                                           "rbp", "rsp", "r8",  "r9",  "r10", "r11",
                                           "r12", "r13", "r14", "r15", "rip"};
static const unsigned char i386_positions[] = {6, 1, 2, 0, 15, 5, 3, 4, 12};
static const char *const i386_names[] = {"eax", "ecx", "edx", "ebx", "esp",
                                         "ebp", "esi", "edi", "eip"};

static const architecture architectures[] = {
    {EM_X86_64, 8, false, .stack_pointer = 7, .frame_pointer = 6, .return_column = 16,
     .calls_push = true, .set_words = 27, .pc_at = 16, .thread_pointer_at = 21, .count = 17,
     .positions = x86_64_positions, .names = x86_64_names},
    {EM_386, 4, false, .stack_pointer = 4, .frame_pointer = 5, .return_column = 8,
     .calls_push = true, .set_words = 17, .pc_at = 12, .count = 9, .positions = i386_positions,
     .names = i386_names},
    {EM_AARCH64, 8, false, .stack_pointer = 31, .frame_pointer = 29, .return_column = 30,
     .set_words = 34, .pc_at = 32, .count = 32, .prefix = "x"},
    {EM_PPC, 4, true, .stack_pointer = 1, .return_column = 65, .set_words = 48, .pc_at = 32,
     .link_at = 36, .count = 32, .prefix = "r"},
};

const architecture *vmg_architecture(unsigned elf_machine) {
    for (size_t i = 0; i < LENGTH(architectures); i++)
        if (architectures[i].elf_machine == elf_machine)
            return &architectures[i];
    return NULL;
}

vmg_word vmg_decode_number(const void *bytes, unsigned size, bool big_endian) {
    vmg_word value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | ((const unsigned char *)bytes)[big_endian ? i : size - 1 - i];
    return value;
}

static vmg_word word_of_set(const architecture *cpu, const void *set, unsigned position) {
    return vmg_decode_number((const char *)set + position * cpu->word_size, cpu->word_size,
                             cpu->big_endian);
}

bool vmg_decode_registers(const architecture *cpu, const void *set, size_t size,
                          register_set *into) {
    if (!cpu || size < cpu->set_words * cpu->word_size)
        return false;
    for (unsigned i = 0; i < cpu->count; i++)
        into->value[i] = word_of_set(cpu, set, cpu->positions ? cpu->positions[i] : i);
    into->value[LINK_REGISTER] = word_of_set(cpu, set, cpu->link_at);
    into->known = ((1ULL << cpu->count) - 1) | (uint64_t)(cpu->link_at != 0) << LINK_REGISTER;
    into->pc = word_of_set(cpu, set, cpu->pc_at);
    into->thread_pointer =
        cpu->thread_pointer_at ? word_of_set(cpu, set, cpu->thread_pointer_at) : 0;
    return true;
}
