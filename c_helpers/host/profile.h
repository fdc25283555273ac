/* Profiles: descriptions that the host keeps as text, and binds to a program by its symbols. */
#ifndef VMG_PROFILE_H
#define VMG_PROFILE_H

#include <stdio.h>

#include "host/program.h"
#include "vmglass_profile.h"

enum { PROFILE_FORMAT = 1, PROFILE_RECORDS_SIZE = 2 * 72 };

/* A word of a description: a number, or a number added to the address of something. */
typedef struct profile_word {
    enum { PLAIN_WORD, REQUIRED_SYMBOL, OPTIONAL_SYMBOL, LITERAL_TEXT } form;
    char *name; /* or the text */
    vmg_word number;
} profile_word;

typedef struct profile_item {
    vmg_item fixed; /* all but its place's base */
    profile_word base;
} profile_item;

typedef struct runtime_profile {
    char *path;
    char runtime[32];
    unsigned elf_machine;
    unsigned word_size;
    bool big_endian;
    ARRAY_OF(vmg_clause_) clauses;
    ARRAY_OF(profile_item) items;
    ARRAY_OF(profile_word) constants;
} runtime_profile;

/* profile_syntax.c: the words of the text, for both directions. Each list ends in null. */
extern const char *const vmg_clause_words[], *const vmg_item_words[], *const vmg_part_words[],
                                                                          *const vmg_origin_words[];
void vmg_write_profile(const runtime_profile *described, FILE *out);

/* profile_parser.c: null after saying what is wrong, and where, in `mistake`. */
runtime_profile *vmg_parse_profile(FILE *in, const char *path, vmg_text *mistake);
runtime_profile *vmg_read_profile(const char *path, vmg_text *mistake);
/* As far as the first item: enough to tell whether it is about a program. */
runtime_profile *vmg_read_profile_heading(const char *path, vmg_text *mistake);
void vmg_free_profile(runtime_profile *described);

/* profile_image.c */
typedef struct bound_profile {
    runtime_profile *described;
    const loaded_module *home; /* of the runtime; null if it may be any */
    char identified[200];
    char fault[600];                /* why it does not fit; empty if it does */
    ARRAY_OF(profile_word) located; /* by the decoder */
    bool lacks_symbols;
    /* The records, as if they were in the target's memory at an address that it does not use. */
    vmg_word address;
    char *image;
    size_t size;
} bound_profile;

/* Resolves its symbols, runs its self-checks and lays it out. */
void vmg_lay_out_profile(vmg_program *p, bound_profile *bound);
/* 0 if the decoder has not located it. */
vmg_word vmg_located_symbol(const bound_profile *bound, const char *name);
void vmg_free_bound_profile(bound_profile *bound);

/* profile_choice.c */
/* Binds those of a folder's profiles that recognise the program, one for each runtime. */
VMG_API void vmg_bind_installed_profiles(vmg_program *p, const char *folder);
/* Binds one whatever the program is, before any installed one. False if the file is no profile. */
VMG_API bool vmg_bind_profile(vmg_program *p, const char *path, char *message, size_t size);
void vmg_bind_parsed_profile(vmg_program *p, runtime_profile *described);
/* Tries again those that did not fit, since the program may only now have started. */
VMG_API void vmg_rebind_profiles(vmg_program *p);

#endif
