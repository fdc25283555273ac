# Lua 5.4. The adapter has its own layouts, so it is built without Lua's headers.

TEST_PACKAGES += lua5.4 liblua5.4-dev lua5.3
LINT_CFLAGS += -isystem /usr/include/lua5.4
PRODUCTS += $(addprefix $(RUNTIMES_DIR)/lua/,descriptor.o decoder.o flags)
FRESH_PROFILES += lua/lua-5.4.profile

$(RUNTIMES_DIR)/lua/descriptor.o: $(BUILD)/obj/target/runtimes/lua/descriptor.o
	install -D -m 644 $< $@
