# CPython: a profile, and a library to be preloaded. Making either needs the interpreter's internal
# headers. CPYTHON_INCLUDE lists a folder of them for each version, named as Python names it. The
# first version's adapter is `cpython`, and the others' are `cpython-3.13` and so on.

CPYTHON_INCLUDE ?= $(patsubst %/internal/pycore_frame.h,%,\
	$(firstword $(wildcard /usr/include/python3.1[1-9]/internal/pycore_frame.h)))
CPYTHON_SOURCE := c_helpers/runtimes/cpython
cpython_series = $(patsubst python%,%,$(notdir $(patsubst %/,%,$(1))))
cpython_adapter = cpython$(if $(filter $(1),$(firstword $(CPYTHON_INCLUDE))),,-$(call cpython_series,$(1)))

TEST_PACKAGES += python3.11 python3.11-dbg libpython3.11-dev libexpat1-dev zlib1g-dev \
	graphviz valgrind python3-numpy
BENCH_PACKAGES += valgrind
# These need the headers of 3.12 or later.
LINT_NO_TIDY += $(wildcard $(CPYTHON_SOURCE)/hooks/monitoring/*.c)
LINT_CFLAGS += $(addprefix -isystem ,$(firstword $(CPYTHON_INCLUDE)))

# The headers, the series, the adapter's folder, and the folder of its objects.
define cpython_rules
PRODUCTS += $(3)/libvmglass-cpython.so $(3)/flags $(3)/libvmglass-cpython-hooks.so $(3)/flags-hooks
FRESH_PROFILES += cpython/cpython-$(2).profile
$(FRESH)/cpython/cpython-$(2).profile: PROFILE_FLAGS := $(call cpython_headers,$(1))

$(3)/flags $(3)/flags-hooks: $(3)/%: $(CPYTHON_SOURCE)/%
	install -D -m 644 $$< $$@

$(4)/descriptor.o: $(CPYTHON_SOURCE)/descriptor.c
	@mkdir -p $$(@D)
	$$(CC) $$(TARGET_CFLAGS) $$(PINNED) $$(FOR_SIZE) $(call cpython_headers,$(1)) -c $$< -o $$@

$(3)/libvmglass-cpython.so: $(4)/descriptor.o $(RUNTIMES_DIR)/cpython/decoder.o $(LIBRARY)
	@mkdir -p $$(@D)
	$$(CC) $$(LDFLAGS) -shared -Wl,-Bsymbolic,-z,now -u vmg_dump -u vmg_target_query $$^ -o $$@

# CPython pins no registers, and these run on every call.
$(4)/hooks/%.o: $(CPYTHON_SOURCE)/hooks/%.c
	@mkdir -p $$(@D)
	$$(CC) $$(TARGET_CFLAGS) -O2 -fno-plt -DVMG_HOOKS $(call cpython_headers,$(1)) -c $$< -o $$@

# -z defs proves that every reference to Python is weak, so that other programs still start.
$(3)/libvmglass-cpython-hooks.so: $(4)/descriptor.o \
		$(patsubst $(CPYTHON_SOURCE)/%.c,$(4)/%.o,$(wildcard $(CPYTHON_SOURCE)/hooks/*.c \
			$(CPYTHON_SOURCE)/hooks/$(if $(filter 3.11,$(2)),evaluating,monitoring)/*.c)) \
		$(RUNTIMES_DIR)/cpython/decoder.o $(LIBRARY)
	@mkdir -p $$(@D)
	$$(CC) $$(LDFLAGS) -shared -pthread -Wl,-Bsymbolic,-z,now,-z,defs -u vmg_dump \
		-u vmg_target_query $$^ -o $$@
endef

cpython_headers = -isystem $(1) -isystem $(1)/internal -isystem $(1)/internal/mimalloc
# The check of layers reads obj/target, where a second copy of each function would confuse it.
cpython_objects = $(BUILD)/obj/$(if $(filter cpython,$(call \
	cpython_adapter,$(1))),target/runtimes/)cpython/$(call cpython_series,$(1))
cpython_version = $(call cpython_rules,$(1),$(call cpython_series,$(1)),$(RUNTIMES_DIR)/$(call \
	cpython_adapter,$(1)),$(call cpython_objects,$(1)))
$(foreach headers,$(CPYTHON_INCLUDE),$(if $(wildcard $(headers)/internal/pycore_frame.h),$(eval \
	$(call cpython_version,$(headers)))))

FRESH_PROFILES += cpython/cpython-offsets.profile
$(FRESH)/cpython/cpython-offsets.profile: PROFILE_SOURCE := $(CPYTHON_SOURCE)/offsets_only.c

## make cpython-profiles   `make profiles` and the decoder's tables, for each CPython that is tested
.PHONY: cpython-profiles
cpython-profiles:
	$(MAKE) profiles CPYTHON_INCLUDE="$$(PYTHONPATH=tests $(PYTHON) -m cpython.versions)"
	PYTHONPATH=tests $(PYTHON) -m cpython.versions --tables
