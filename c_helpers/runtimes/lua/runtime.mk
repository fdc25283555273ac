# Lua 5.4 and 5.5. The adapter has its own layouts, so it is built without Lua's headers.

TEST_PACKAGES += lua5.4 liblua5.4-dev lua5.3
LINT_CFLAGS += -isystem /usr/include/lua5.4
PRODUCTS += $(addprefix $(RUNTIMES_DIR)/lua/,descriptor.o decoder.o flags)
PRODUCTS += $(addprefix $(RUNTIMES_DIR)/lua-5.5/,descriptor.o decoder.o flags)
FRESH_PROFILES += lua/lua-5.4.profile lua/lua-5.5.profile
%/lua-5.5.profile: PROFILE_FLAGS = -DLUA_MINOR=5

$(RUNTIMES_DIR)/lua/descriptor.o: $(BUILD)/obj/target/runtimes/lua/descriptor.o
	install -D -m 644 $< $@

$(RUNTIMES_DIR)/lua-5.5/descriptor.o: c_helpers/runtimes/lua/descriptor.c \
		$(BUILD)/obj/target/runtimes/lua/descriptor.o
	@mkdir -p $(@D)
	$(CC) $(filter-out -M%,$(TARGET_CFLAGS)) -DLUA_MINOR=5 -c $< -o $@

$(addprefix $(RUNTIMES_DIR)/lua-5.5/,decoder.o flags): $(RUNTIMES_DIR)/lua-5.5/%: $(RUNTIMES_DIR)/lua/%
	install -D -m 644 $< $@

# Debian 12 has only 5.4.4. Name a later one with NEW_LUA, or micromamba fetches conda-forge's.
NEW_LUA ?= $(BUILD)/new-lua/bin/lua
$(BUILD)/new-lua/bin/lua:
	@command -v micromamba >/dev/null || { echo 'Set NEW_LUA to a Lua 5.4.8, or install micromamba.'; exit 1; }
	micromamba create -q -y -p $(abspath $(BUILD)/new-lua) -c conda-forge lua=5.4.8

.PHONY: test-new-lua
run-test-matrix: test-new-lua
test-new-lua: all $(NEW_LUA)
	VMGLASS_LUA=$(abspath $(NEW_LUA)) $(PYTEST) $(patsubst %,tests/lua/test_%.py,debug_library disassembly values)
