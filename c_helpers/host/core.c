/* What a core file itself holds: memory, threads, the signal, and the names of mapped files. */
#define _GNU_SOURCE
#include "host/core.h"

#include <signal.h>
#include <unistd.h>

typedef struct note {
    const char *bytes;
    size_t size;
    const core_file *core;
} note;

/* 0 beyond the note's end. */
static vmg_word number_in(const note *n, size_t offset, unsigned size) {
    return offset <= n->size && size <= n->size - offset
               ? vmg_decode_number(n->bytes + offset, size, n->core->big_endian)
               : 0;
}

static vmg_word word_in(const note *n, size_t index) {
    return number_in(n, index * n->core->word_size, n->core->word_size);
}

static void read_thread(vmg_program *p, const note *n) {
    size_t word = n->core->word_size;
    size_t id_at = 16 + 2 * word;
    size_t registers_at = id_at + 16 + 8 * word;
    program_thread *thread = &PUSH(p->threads);
    int id = (int)number_in(n, id_at, 4);
    *thread = (program_thread){.id = id, .own_id = id};
    thread->has_registers =
        n->size > registers_at && vmg_decode_registers(p->machine, n->bytes + registers_at,
                                                       n->size - registers_at, &thread->registers);
}

static void read_signal(vmg_program *p, const note *n) {
    size_t details_at = n->core->word_size == 8 ? 16 : 12;
    p->signal = (fatal_signal){.number = (int)number_in(n, 0, 4),
                               .code = (int)number_in(n, 8, 4),
                               .sender = (int)number_in(n, details_at, 4),
                               .address = number_in(n, details_at, n->core->word_size)};
}

static void read_auxiliary_vector(core_file *core, const note *n) {
    for (size_t i = 0; word_in(n, i) != AT_NULL; i += 2) {
        if (word_in(n, i) == AT_PHDR)
            core->executable_headers = word_in(n, i + 1);
        if (word_in(n, i) == AT_SYSINFO_EHDR)
            core->vdso = word_in(n, i + 1);
    }
}

static void read_files(vmg_program *p, const note *n) {
    vmg_word count = word_in(n, 0);
    vmg_word name = (2 + 3 * count) * n->core->word_size;
    for (size_t i = 0; count < n->size && i < count && name < n->size; i++) {
        char *path = xstrndup(n->bytes + name, n->size - name);
        name += strlen(path) + 1;
        PUSH(p->mappings) = (mapping){word_in(n, 2 + 3 * i), word_in(n, 3 + 3 * i),
                                      word_in(n, 4 + 3 * i) * word_in(n, 1), path};
    }
}

static void read_notes(vmg_program *p, Elf *elf, vmg_word offset, vmg_word size) {
    Elf_Data *notes = elf_getdata_rawchunk(elf, (int64_t)offset, size, ELF_T_NHDR);
    GElf_Nhdr header;
    size_t name;
    size_t value;
    for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &header, &name, &value));) {
        note n = {(const char *)notes->d_buf + value, header.n_descsz, p->core};
        if (header.n_namesz < 4 || memcmp((const char *)notes->d_buf + name, "CORE", 4) != 0)
            continue;
        if (header.n_type == NT_PRSTATUS)
            read_thread(p, &n);
        else if (header.n_type == NT_SIGINFO && p->threads.count <= 1)
            read_signal(p, &n);
        else if (header.n_type == NT_AUXV)
            read_auxiliary_vector(p->core, &n);
        else if (header.n_type == NT_FILE)
            read_files(p, &n);
        else if (header.n_type == NT_PRPSINFO && n.size >= 112)
            p->core->pid = (int)number_in(&n, n.size - 112, 4); /* three ids and two names follow */
    }
}

const core_segment *vmg_core_segment(const core_file *core, vmg_word address) {
    size_t below =
        vmg_count_up_to(core->segments.items, core->segments.count, sizeof(core_segment), address);
    return below && address < core->segments.items[below - 1].end ? &core->segments.items[below - 1]
                                                                  : NULL;
}

static bool read_core(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    while (size) {
        const core_segment *segment = vmg_core_segment(p->core, address);
        if (!segment || address - segment->start >= segment->present)
            return false;
        vmg_word left = segment->present - (address - segment->start);
        size_t part = size < left ? size : (size_t)left;
        if (pread(p->core->fd, buffer, part, (off_t)(segment->offset + address - segment->start)) !=
            (ssize_t)part)
            return false;
        address += part;
        buffer = (char *)buffer + part;
        size -= part;
    }
    return true;
}

/* Returns the size that the file should have. */
static vmg_word read_segments(vmg_program *p, Elf *elf, size_t count, vmg_word size) {
    vmg_word expected = 0;
    GElf_Phdr header;
    for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &header); i++) {
        vmg_word available = header.p_offset < size ? size - header.p_offset : 0;
        vmg_word present = header.p_filesz < available ? header.p_filesz : available;
        if (header.p_filesz && header.p_offset + header.p_filesz > expected)
            expected = header.p_offset + header.p_filesz;
        if (header.p_type == PT_NOTE)
            read_notes(p, elf, header.p_offset, present);
        if (header.p_type == PT_LOAD && header.p_memsz && header.p_filesz <= header.p_memsz)
            PUSH(p->core->segments) =
                (core_segment){header.p_vaddr,  header.p_vaddr + header.p_memsz,
                               header.p_offset, header.p_filesz,
                               present,         header.p_flags};
    }
    return expected;
}

/* Every thread has a stack, which is private memory. */
static bool lacks_private_memory(const vmg_program *p) {
    bool any_known = false;
    FOR_EACH(thread, p->threads) {
        if (!thread->has_registers)
            continue;
        /* After an overflow, the stack begins a little above its pointer. */
        vmg_word sp = thread->registers.value[p->machine->stack_pointer];
        size_t below = vmg_count_up_to(p->core->segments.items, p->core->segments.count,
                                       sizeof(core_segment), sp + (1 << 20));
        for (; below && p->core->segments.items[below - 1].end > sp; below--)
            if (p->core->segments.items[below - 1].stored &&
                p->core->segments.items[below - 1].flags & PF_W &&
                !vmg_mapping_at(p, p->core->segments.items[below - 1].start))
                return false;
        any_known = true;
    }
    return any_known;
}

static bool read_contents(vmg_program *p, Elf *elf) {
    core_file *core = p->core;
    GElf_Ehdr header;
    struct stat status;
    size_t count;
    if (!elf || !gelf_getehdr(elf, &header) || header.e_type != ET_CORE ||
        fstat(core->fd, &status) != 0)
        return vmg_fail_program(p, "is not a core file");
    core->word_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    core->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    p->machine = vmg_architecture(header.e_machine);
    vmg_word size = (vmg_word)status.st_size;
    vmg_word expected = elf_getphdrnum(elf, &count) == 0 ? read_segments(p, elf, count, size) : 0;
    if (!core->segments.count)
        return vmg_fail_program(p, "is cut off or damaged: its table of segments cannot be read");
    if (core->vdso)
        PUSH(p->mappings) = (mapping){core->vdso, core->vdso + VMG_PAGE_SIZE, 0, xstrdup("[vdso]")};
    vmg_sort(core->segments.items, core->segments.count, sizeof(core_segment), vmg_by_first_word,
             NULL);
    vmg_sort(p->mappings.items, p->mappings.count, sizeof(mapping), vmg_by_first_word, NULL);
    if (size < expected)
        vmg_add_caveat(p, false, "the core is cut off after %llu of its %llu bytes", size,
                       expected);
    core->lacks_private_memory = lacks_private_memory(p);
    if (core->lacks_private_memory)
        vmg_add_caveat(
            p, false,
            "the core lacks the program's private memory, which holds its stacks and variables: "
            "bit 0 of /proc/PID/coredump_filter was clear");
    return true;
}

bool vmg_load_core(vmg_program *p, int fd) {
    p->core = xcalloc(1, sizeof *p->core);
    *p->core = (core_file){.fd = fd, .data_fd = -1};
    p->read = p->read_own = read_core;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    bool loaded = read_contents(p, elf);
    elf_end(elf);
    return loaded;
}

void vmg_close_core(core_file *core) {
    if (!core)
        return;
    close(core->fd);
    if (core->data_fd >= 0)
        close(core->data_fd);
    free(core->segments.items);
    free(core);
}
