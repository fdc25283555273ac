# CPython 3.11 with hooks: the adapter and the recorders in one library, to be preloaded.

CPYTHON_INCLUDE ?= /usr/include/python3.11
CPYTHON_HOOKS := $(call target_objects,$(wildcard c_helpers/runtimes/cpython/hooks/*.c))
CPYTHON_HOOKED := $(RUNTIMES_DIR)/cpython/libvmglass-cpython-hooks.so

TEST_PACKAGES += graphviz valgrind
BENCH_PACKAGES += valgrind

ifneq ($(wildcard $(CPYTHON_INCLUDE)/internal/pycore_frame.h),)
PRODUCTS += $(CPYTHON_HOOKED) $(RUNTIMES_DIR)/cpython/flags-hooks

# CPython pins no registers, and these run on every call.
$(CPYTHON_HOOKS): PINNED :=
$(CPYTHON_HOOKS): RUNTIME_CFLAGS := -O2 -fno-plt -DVMG_HOOKS -isystem $(CPYTHON_INCLUDE)

# -z defs proves that every reference to Python is weak, so that other programs still start.
$(CPYTHON_HOOKED): $(CPYTHON_HOOKS) $(call target_objects,c_helpers/runtimes/cpython/descriptor.c) \
		$(RUNTIMES_DIR)/cpython/decoder.o $(LIBRARY)
	$(CC) $(LDFLAGS) -shared -pthread -Wl,-Bsymbolic,-z,now,-z,defs -u vmg_dump \
		-u vmg_target_query $^ -o $@
endif
