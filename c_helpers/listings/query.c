/* Every query by name. */
#include "listings/walker.h"

static const struct {
    const char *name;
    lister *listing;
    needs need;
} queries[] = {
    {"info", vmg_list_info, NEEDS_NOTHING},
    {"engines", vmg_list_engines, NEEDS_RUNTIME},
    {"zones", vmg_list_zones, NEEDS_ENGINE},
    {"regs", vmg_list_registers, NEEDS_ENGINE},
    {"bt", vmg_list_calls, NEEDS_ENGINE},
    {"choices", vmg_list_choices, NEEDS_ENGINE},
    {"choice-summary", vmg_list_choice_summary, NEEDS_ENGINE},
    {"stack", vmg_list_stack, NEEDS_ENGINE},
    {"frame", vmg_list_one_frame, NEEDS_ENGINE},
    {"locals", vmg_list_locals, NEEDS_ENGINE},
    {"variable", vmg_list_variable, NEEDS_ENGINE},
    {"meaning", vmg_list_meaning, NEEDS_ENGINE},
    {"children", vmg_list_children, NEEDS_ENGINE},
    {"names", vmg_list_names, NEEDS_ENGINE},
    {"disassemble", vmg_list_disassembly, NEEDS_ENGINE},
    {"assign", vmg_list_assignment, NEEDS_ENGINE},
    {"print", vmg_list_value, PREFERS_ENGINE},
    {"object", vmg_list_object, PREFERS_ENGINE},
    {"types", vmg_list_object, NEEDS_RUNTIME},
    {"label", vmg_list_labels, NEEDS_DECODER},
    {"complete", vmg_list_completions, NEEDS_DECODER},
    {"unwind", vmg_list_unwinding, NEEDS_DECODER},
    {"where", vmg_list_owner, NEEDS_DECODER},
    {"trace", vmg_list_trace, PREFERS_ENGINE},
    {"recorder", vmg_list_recorder, NEEDS_NOTHING},
    {"allocs", vmg_list_allocations, NEEDS_DECODER},
    {"profile", vmg_list_profile, NEEDS_DECODER},
    {"check", vmg_list_checks, NEEDS_DECODER},
};

vmg_status vmg_run_query(vmg_session *session) {
    const vmg_request *request = session->request;
    for (size_t i = 0; i < LENGTH(queries); i++)
        if (vmg_same(request->query, queries[i].name))
            return vmg_run_listing(session, queries[i].listing, queries[i].need);
    vmg_refuse(session, "The helpers in this program are too old for \"%s\".", request->query);
    return VMG_REFUSED;
}
