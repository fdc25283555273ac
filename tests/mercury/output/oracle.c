/* Prints one line of JSON at each place where the program would stop. Calls and the owners of
 * choice points come from what the macros recorded; lines and variables from the runtime. */
#include "harness.h"

#include "mercury_ho_call.h"
#include "mercury_layout_util.h"
#include "mercury_stack_trace.h"

#include "../programs/expansion.h"

enum { NOTES = 1 << 16 };

/* Of a return address or a nondet frame, its C function. Of that function, its det frame's size. */
static struct note {
    const void *key;
    const char *function;
    int size;
} notes[NOTES];

int has_frame;

static struct note *note_of(const void *key) {
    size_t index = (MR_Word)key % NOTES;
    while (notes[index].key && notes[index].key != key)
        index = (index + 1) % NOTES;
    notes[index].key = key;
    return &notes[index];
}

/* Without assembler labels a procedure has many C functions, which differ in a suffix. */
static struct note *note_of_procedure(const char *function) {
    size_t length = strlen(function);
    while (MR_isdigit(function[length - 1]))
        length--;
    length = strncmp(function + length - 2, "_i", 2) == 0 ? length - 2 : strlen(function);
    MR_Word hash = 0;
    while (length--)
        hash = hash * 131 + (unsigned char)*function++;
    return note_of((const void *)hash);
}

void note_call(MR_Code *callee, MR_Code *label, const char *function) {
    note_of(label ? label : (MR_Code *)note_call)->function = function;
    /* The runtime's own code records nothing, and returns. */
    has_frame = callee == MR_ENTRY(mercury__builtin__unify_2_0);
}

void note_det_frame(int size, const char *function) {
    note_of_procedure(function)->size = size;
    has_frame = 1;
}

void note_nondet_frame(MR_Word *frame, const char *function, int is_ordinary) {
    note_of(frame)->function = function;
    has_frame |= is_ordinary;
}

static void print_variables(const MR_LabelLayout *label, MR_Word *registers, MR_Word *sp,
                            MR_Word *curfr) {
    const char *separator = "";
    printf("\"variables\": [");
    if (MR_has_valid_var_info(label) && curfr) {
        MR_TypeInfoParams types = MR_materialize_type_params_base(label, registers, sp, curfr);
        for (int i = 0; i < MR_all_desc_var_count(label); i++) {
            const char *name =
                MR_hlds_var_name(label->MR_sll_entry, label->MR_sll_var_nums[i], NULL);
            MR_TypeInfo type;
            MR_Word value;
            if (!MR_get_type_and_value_base(label, i, registers, sp, curfr, NULL, types, &type,
                                            &value))
                continue;
            printf("%s[\"%s\", ", separator, name ? name : "");
            print_expansion(stdout, type, value);
            printf("]");
            separator = ", ";
        }
    }
    printf("]");
}

static void print_call(const MR_LabelLayout *label, MR_Word *registers, MR_Word *sp,
                       MR_Word *curfr) {
    const char *file = "";
    int line = 0;
    MR_find_context(label, &file, &line);
    printf("{\"procedure\": \"");
    MR_print_proc_id(stdout, label->MR_sll_entry);
    printf("\", \"file\": \"%s\", \"line\": %d, \"path\": \"%s\", ", file, line,
           MR_label_goal_path(label));
    print_variables(label, registers, sp, curfr);
    printf("}");
}

/* An alternative's variables may not be stored until its procedure has called or succeeded. */
static void print_choices(void) {
    printf("\"choices\": [");
    for (MR_Word *frame = MR_maxfr; frame != MR_nondet_stack_trace_bottom_fr;
         frame = MR_prevfr_slot(frame)) {
        const MR_Internal *label = MR_lookup_internal_by_addr(MR_redoip_slot(frame));
        int is_stored = MR_redofr_slot(frame) == frame && frame != MR_curfr;
        printf("%s{\"owner\": \"%s\"", frame == MR_maxfr ? "" : ", ", note_of(frame)->function);
        if (label && label->MR_internal_layout) {
            printf(", \"alternative\": ");
            print_call(label->MR_internal_layout, NULL, NULL, is_stored ? frame : NULL);
        }
        printf("}");
    }
    printf("]");
}

void pause_in(const char *function) {
    MR_Word *sp = MR_sp;
    MR_Word *curfr = MR_curfr;
    printf("{\"functions\": [");
    for (int is_newest = 1; function; is_newest = 0) {
        int size = note_of_procedure(function)->size;
        MR_Code *caller = MR_succip;
        printf("%s\"%s\"", is_newest ? "" : ", ", function);
        if ((!is_newest || has_frame) && size) {
            caller = (MR_Code *)MR_based_stackvar(sp, size);
            sp -= size;
        } else if (!is_newest || has_frame) {
            caller = MR_succip_slot(curfr);
            curfr = MR_succfr_slot(curfr);
        }
        function = note_of(caller)->function;
    }
    printf("], ");
    print_choices();
    printf("}\n");
}

MR_Code *pause_at_event(const MR_LabelLayout *layout) {
    static MR_Word registers[MR_MAX_FAKE_REG];
    MR_Word *sp = MR_sp;
    MR_Word *curfr = MR_curfr;
    MR_Unsigned reused;
    const char *problem;
    int last_register;
    MR_compute_max_mr_num(last_register, layout);
    MR_copy_regs_to_saved_regs(last_register, registers, 0, NULL);
    printf("{\"port\": \"%s\", \"calls\": [", MR_simplified_port_names[layout->MR_sll_port]);
    for (const MR_LabelLayout *label = layout; label;) {
        printf("%s", label == layout ? "" : ", ");
        print_call(label, label == layout ? registers : NULL, sp, curfr);
        if (MR_stack_walk_step(label->MR_sll_entry, &label, &sp, &curfr, &reused, &problem) !=
            MR_STEP_OK)
            MR_fatal_error(problem);
    }
    printf("], ");
    print_choices();
    printf("}\n");
    return NULL;
}
