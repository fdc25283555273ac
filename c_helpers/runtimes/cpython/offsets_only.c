/* The profile of any CPython from 3.13 on that no other fits. It holds no layout: its decoder takes
 * that from _Py_DebugOffsets. Installed profiles are tried by name, so this one is the last. */
#include "vmglass_profile.h"

VMG_PROFILE_TITLE("any CPython from 3.13, by its own offsets");
VMG_RECOGNISED_BY_SECTION(".PyRuntime");
VMG_EXPECT_TEXT(_PyRuntime, "xdebugpy");

static vmg_item items[] = {
    VMG_USES_DECODER("cpython-offsets"),
    VMG_STACK("calls", VMG_CALLS, ""),
};

VMG_RUNTIME("cpython", items);
