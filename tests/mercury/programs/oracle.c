/* Writes what the runtime itself says about the running context. */
#include "driver.h"

#include "mercury_deep_profiling.h"

enum { MOST_LABELS = 64 };

static struct {
    const char *name;
    MR_Code *address;
} labels[MOST_LABELS];
static int label_count;

void note_label(const char *name, MR_Code *address) {
    labels[label_count].name = name;
    labels[label_count++].address = address;
}

static void write_registers(FILE *file) {
#define WRITE(name, word) fprintf(file, name " %#lx\n", (unsigned long)(word))
    fprintf(file, "== registers\n");
    WRITE("succip", MR_succip);
    WRITE("sp", MR_sp);
    WRITE("curfr", MR_curfr);
    WRITE("maxfr", MR_maxfr);
    WRITE("hp", MR_hp);
    WRITE("r1", MR_r1);
    WRITE("r2", MR_r2);
    WRITE("r3", MR_r3);
    WRITE("r4", MR_r4);
    WRITE("r5", MR_r5);
    WRITE("r6", MR_r6);
    WRITE("r7", MR_r7);
    WRITE("r32", MR_r32);
}

/* Newest first, as the runtime lists them. */
static void write_segments(FILE *file, const char *stack, MR_MemoryZone *zone,
                           MR_MemoryZones *older) {
    fprintf(file, "== %s segments\n%p\n", stack, (void *)zone->MR_zone_min);
    for (; older; older = older->MR_zones_tail)
        fprintf(file, "%p\n", (void *)older->MR_zones_head->MR_zone_min);
}

static MR_MemoryZone *oldest_nondet_zone(void) {
    MR_MemoryZone *zone = MR_CONTEXT(MR_ctxt_nondetstack_zone);
    for (MR_MemoryZones *older = MR_CONTEXT(MR_ctxt_prev_nondetstack_zones); older;
         older = older->MR_zones_tail)
        zone = older->MR_zones_head;
    return zone;
}

/* The runtime knows where the main context's stack ends, and must be told of any other's. */
static void write_nondet_stack(FILE *file) {
    MR_MemoryZone *zone = oldest_nondet_zone();
    MR_Word *main_bottom = MR_nondet_stack_trace_bottom_fr;
    if (!MR_in_zone(main_bottom, zone))
        MR_nondet_stack_trace_bottom_fr = zone->MR_zone_min + MR_NONDET_FIXED_SIZE;
#ifdef MR_STACK_SEGMENTS
    MR_MemoryZone *main_zone = MR_nondet_stack_trace_bottom_zone;
    MR_nondet_stack_trace_bottom_zone = zone;
#endif
    fprintf(file, "== nondet\n");
    MR_dump_nondet_stack(file, 0, 0, MR_maxfr);
    MR_nondet_stack_trace_bottom_fr = main_bottom;
#ifdef MR_STACK_SEGMENTS
    MR_nondet_stack_trace_bottom_zone = main_zone;
#endif
}

#ifdef MR_STACK_TRACE
static void write_call(FILE *file, MR_bool unused, const MR_StackFrameDumpInfo *call) {
    MR_bool is_det = MR_DETISM_DET_STACK(call->MR_sdi_proc_layout->MR_sle_detism);
    fprintf(file, "%p ", (void *)(is_det ? call->MR_sdi_base_sp : call->MR_sdi_base_curfr));
    MR_print_proc_id(file, call->MR_sdi_proc_layout);
    fprintf(file, " %s:%d <%s>\n", call->MR_sdi_filename, call->MR_sdi_linenumber,
            call->MR_sdi_goal_path);
}
#endif

#ifdef MR_DEEP_PROFILING
MR_CallSiteDynamic *sample_call_site;

static void write_call_site(FILE *file, const MR_ProcLayout *callee) {
    MR_CallSiteDynamic *site;
    MR_ProcDynamic *procedure;
    MR_new_call_site_dynamic(site);
    MR_new_proc_dynamic(procedure, callee);
    site->MR_csd_callee_ptr = procedure;
    site->MR_csd_depth_count = 2;
    site->MR_csd_own.MR_own_exits = 30;
    site->MR_csd_own.MR_own_fails = 11;
    site->MR_csd_own.MR_own_redos = 7;
    site->MR_csd_own.MR_own_excps = 1;
    sample_call_site = site;
    fprintf(file, "== call site\n");
    MR_print_deep_prof_var(file, "site", site);
}
#endif

/* For the tests of pretty-printers. */
MR_Context *live_context;

int write_report(const MR_LabelLayout *here) {
    static int reports;
    char path[4096];
    snprintf(path, sizeof path, "%s.%d", report_prefix, reports);
    FILE *file = fopen(path, "w");
    live_context = &MR_ENGINE(MR_eng_context);
    write_registers(file);
    write_segments(file, "det", MR_CONTEXT(MR_ctxt_detstack_zone),
                   MR_CONTEXT(MR_ctxt_prev_detstack_zones));
    write_segments(file, "non", MR_CONTEXT(MR_ctxt_nondetstack_zone),
                   MR_CONTEXT(MR_ctxt_prev_nondetstack_zones));
    write_nondet_stack(file);
#ifdef MR_STACK_TRACE
    /* Asking for trace data stops the runtime from folding recursive calls. */
    fprintf(file, "== calls\n");
    MR_dump_stack_from_layout(file, here, MR_sp, MR_curfr, MR_TRUE, MR_TRUE, 0, 0, write_call);
#endif
#ifdef MR_DEEP_PROFILING
    write_call_site(file, here->MR_sll_entry);
#endif
    fprintf(file, "== labels\n");
    for (int i = 0; i < label_count; i++)
        fprintf(file, "%s %p\n", labels[i].name, (void *)labels[i].address);
    fclose(file);
    return reports++;
}
