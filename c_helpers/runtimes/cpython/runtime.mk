# CPython 3.11: a profile, and a library to be preloaded. Making either needs the interpreter's internal headers.

CPYTHON_INCLUDE ?= /usr/include/python3.11
CPYTHON_DIR := $(RUNTIMES_DIR)/cpython
CPYTHON_DESCRIPTOR := $(call target_objects,c_helpers/runtimes/cpython/descriptor.c)

TEST_PACKAGES += python3.11 python3.11-dbg libpython3.11-dev libexpat1-dev zlib1g-dev

ifneq ($(wildcard $(CPYTHON_INCLUDE)/internal/pycore_frame.h),)
PRODUCTS += $(CPYTHON_DIR)/libvmglass-cpython.so $(CPYTHON_DIR)/flags
FRESH_PROFILES += cpython/cpython-3.11.profile
LINT_CFLAGS += -isystem $(CPYTHON_INCLUDE)

$(CPYTHON_DESCRIPTOR): RUNTIME_CFLAGS := -isystem $(CPYTHON_INCLUDE)
$(FRESH)/cpython/cpython-3.11.profile: PROFILE_FLAGS := -isystem $(CPYTHON_INCLUDE)

$(CPYTHON_DIR)/libvmglass-cpython.so: $(CPYTHON_DESCRIPTOR) $(CPYTHON_DIR)/decoder.o $(LIBRARY)
	$(CC) $(LDFLAGS) -shared -Wl,-Bsymbolic,-z,now -u vmg_dump -u vmg_target_query $^ -o $@
endif
