/* Reads the memory of the process that it runs in. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "process/process.h"

/* For emulators and sandboxes that lack process_vm_readv. A page always fits in a pipe. */
static bool peek_through_pipe(const char *source, char *buffer, size_t size) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    while (size) {
        size_t part = size < VMG_PAGE_SIZE ? size : VMG_PAGE_SIZE;
        if (write(ends[1], source, part) != (ssize_t)part ||
            read(ends[0], buffer, part) != (ssize_t)part)
            break;
        source += part;
        buffer += part;
        size -= part;
    }
    close(ends[0]);
    close(ends[1]);
    return !size;
}

bool vmg_peek(vmg_word address, void *buffer, size_t size) {
    struct iovec local = {buffer, size};
    struct iovec remote = {(void *)(uintptr_t)address, size};
    if (address != (uintptr_t)address)
        return false;
    /* By thread id, which still works after the main thread has exited. */
    long copied =
        syscall(SYS_process_vm_readv, syscall(SYS_gettid), &local, 1UL, &remote, 1UL, 0UL);
    if (copied >= 0 || errno == EFAULT)
        return copied == (long)size;
    return peek_through_pipe(remote.iov_base, buffer, size);
}

vmg_reply vmg_read_own(void *context, vmg_word address, void *buffer, size_t size) {
    (void)context;
    return vmg_peek(address, buffer, size) ? VMG_YES : VMG_NO;
}
