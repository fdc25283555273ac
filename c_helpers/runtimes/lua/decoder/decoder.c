/* The Lua decoder. */
#include "lua.h"

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .locate = vlua_locate,
    .start = vlua_start,
    .summary = vlua_summary,
    .registers = vlua_check_numbers,
    .engines = vlua_engines,
    .resumer = vlua_resumer,
    .step = vlua_step,
    .site = vlua_site,
};

VMG_DECODER("lua", decoder);
