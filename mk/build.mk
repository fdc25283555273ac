## make               build the launcher, the libraries, and an adapter for each installed runtime

LIBRARY := $(BUILD)/lib/libvmglass.a
HOST_LIBRARY := $(BUILD)/lib/vmglass/libvmglass-gdb.so
RUNTIMES_DIR := $(BUILD)/lib/vmglass/runtimes

sources_of = $(wildcard $(patsubst %,c_helpers/%/*.c,$(1)))
WALKER_LAYERS := base target description machine stacks values recordings listings
WALKER_SOURCES := $(call sources_of,$(WALKER_LAYERS))
TARGET_SOURCES := $(WALKER_SOURCES) $(call sources_of,process recorders)
DECODER_SOURCES := $(wildcard $(patsubst %,c_helpers/runtimes/*/%/*.c,decoder decoder/host heap))
HOST_SOURCES := $(WALKER_SOURCES) $(DECODER_SOURCES) $(call sources_of,tasks stops heap host)
CLI_SOURCES := $(call sources_of,cli cli/dump)
PROFILES := $(wildcard c_helpers/runtimes/*/*.profile)
HEADERS := $(wildcard c_helpers/include/*.h)

host_objects = $(patsubst c_helpers/%.c,$(BUILD)/obj/host/%.o,$(1))
target_objects = $(patsubst c_helpers/%.c,$(BUILD)/obj/target/%.o,$(1))

# A runtime.mk adds what it builds to PRODUCTS, and the Debian packages that its tests and
# benchmarks need to TEST_PACKAGES and BENCH_PACKAGES.
PRODUCTS := $(LIBRARY) $(HOST_LIBRARY) $(BUILD)/bin/vmglass $(BUILD)/share/vmglass \
	$(BUILD)/lib/vmglass/unpack $(addprefix $(BUILD)/lib/vmglass/profiles/,$(notdir $(PROFILES))) \
	$(patsubst c_helpers/%,$(BUILD)/%,$(HEADERS))

# Only the recorders are on a hot path in the target; the rest is built for size.
$(BUILD)/obj/target/%.o: c_helpers/%.c
	@mkdir -p $(@D)
	$(CC) $(TARGET_CFLAGS) $(if $(filter $(addsuffix /%,$(WALKER_LAYERS)),$*),,$(PINNED)) \
		$(if $(filter recorders/%,$*),,$(FOR_SIZE)) $(RUNTIME_CFLAGS) -c $< -o $@

HOST_PACKAGES := libiberty-dev libdw-dev libarchive-dev libmd-dev
HOST_HEADERS := libiberty/demangle.h elfutils/libdw.h archive.h sha2.h
$(BUILD)/obj/packages.stamp:
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -E $(addprefix -include ,$(HOST_HEADERS)) -x c /dev/null >/dev/null 2>&1 || \
		tools/need-packages $(HOST_PACKAGES)
	@touch $@

$(BUILD)/obj/host/%.o: c_helpers/%.c | $(BUILD)/obj/packages.stamp
	@mkdir -p $(@D)
	$(CC) $(HOST_CFLAGS) -c $< -o $@

$(call host_objects,$(CLI_SOURCES)): VERSION
$(call host_objects,$(CLI_SOURCES)): HOST_CFLAGS += -DVMG_VERSION='"$(VERSION)"'

# One member, so that any hook brings in the constructor that reads the environment.
$(BUILD)/obj/target/recorders.o: $(call target_objects,$(call sources_of,recorders))
	$(CC) -r -nostdlib $^ -o $@

$(LIBRARY): $(call target_objects,$(WALKER_SOURCES) $(call sources_of,process)) \
		$(BUILD)/obj/target/recorders.o
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(HOST_LIBRARY): $(call host_objects,$(HOST_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -flto=auto $(LDFLAGS) -shared -Wl,--exclude-libs,ALL,-Bsymbolic,-z,defs \
		$^ -ldw -lelf -liberty -ldl -o $@

# A runtime's whole decoder as one object for the target.
.SECONDEXPANSION:
$(RUNTIMES_DIR)/%/decoder.o: $$(call target_objects,$$(wildcard c_helpers/runtimes/$$*/decoder/*.c))
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $^ -o $@

# Files that a runtime ships as they are: `flags`, `flags-hooks`, and sources that users compile.
$(RUNTIMES_DIR)/%: c_helpers/runtimes/%
	install -D -m 644 $< $@

$(BUILD)/include/%.h: c_helpers/include/%.h
	install -D -m 644 $< $@

# It exports the decoders' API, for `--decoder`.
$(BUILD)/bin/vmglass: $(call host_objects,$(HOST_SOURCES) $(CLI_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -flto=auto $(LDFLAGS) -pthread -rdynamic -Wl,--exclude-libs,ALL \
		$^ -ldw -lelf -liberty -l:libmd.a -ldl -o $@

# A program of its own, because libarchive takes longer to load than a whole dump does to run.
$(BUILD)/lib/vmglass/unpack: $(call host_objects,c_helpers/cli/unpack/unpack.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -flto=auto $(LDFLAGS) $^ -larchive -lresolv -o $@

$(BUILD)/lib/vmglass/profiles/%: $$(filter $$(PERCENT)/$$*,$(PROFILES))
	install -D -m 644 $< $@

## make profiles      write each runtime's committed profiles again, from its descriptor.c
# A runtime.mk adds RUNTIME/NAME.profile to FRESH_PROFILES, and sets PROFILE_FLAGS for it.
FRESH := $(BUILD)/obj/profiles
.PHONY: profiles fresh-profiles always
fresh-profiles: $$(addprefix $(FRESH)/,$$(FRESH_PROFILES))
profiles: fresh-profiles
	cp -r $(FRESH)/. c_helpers/runtimes/

$(FRESH)/%.profile: always | $(BUILD)/bin/vmglass $(patsubst c_helpers/%,$(BUILD)/%,$(HEADERS))
	@mkdir -p $(@D)
	$(BUILD)/bin/vmglass make-profile \
		$(or $(PROFILE_SOURCE),c_helpers/runtimes/$(*D)/descriptor.c) $(PROFILE_FLAGS) >$@

$(BUILD)/share/vmglass:
	@mkdir -p $(@D)
	ln -sfnr gdb_scripts $@

# Otherwise a checkout that GDB cannot write to is compiled again at each first command.
PRODUCTS += $(BUILD)/obj/bytecode.stamp
$(BUILD)/obj/bytecode.stamp: $(shell find gdb_scripts -name '*.py')
	@mkdir -p $(@D)
	$(PYTHON) -m compileall -q gdb_scripts/vmglass
	touch $@

.SECONDARY:
