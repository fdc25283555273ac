# Make reads this before runtime.mk, so only deferred variables may use what that one finds.
GPROLOG_HOOKS := c_helpers/runtimes/gprolog/hooks
GPROLOG_HOOKS_BUILD := $(BUILD)/obj/target/runtimes/gprolog/hooks
PRODUCTS += gprolog-hooks
OBJCOPY ?= objcopy

.PHONY: gprolog-hooks
gprolog-hooks: $$(if $$(filter $$(GPROLOG_PRODUCTS),$$(PRODUCTS)), \
	$(addprefix $(RUNTIMES_DIR)/gprolog/,hooks.o wrap.options flags-hooks))

$(GPROLOG_HOOKS_BUILD)/%.o: RUNTIME_CFLAGS := -DVMG_HOOKS -O2

$(GPROLOG_HOOKS_BUILD)/wrappers.o: $(GPROLOG_HOOKS)/wrappers.S
	@mkdir -p $(@D)
	$(CC) -MMD -MP -c $< -o $@

$(RUNTIMES_DIR)/gprolog/wrap.options: $(GPROLOG_HOOKS)/wrapped.inc
	@mkdir -p $(@D)
	sed -n 's/^WRAP \([A-Za-z0-9_]*\).*/--wrap=\1/p' $< >$@

# The linker would give the descriptor the wrappers' addresses, and it needs the engine's own.
$(GPROLOG_HOOKS_BUILD)/descriptor.o: $(RUNTIMES_DIR)/gprolog/descriptor.o \
		$(RUNTIMES_DIR)/gprolog/wrap.options
	@mkdir -p $(@D)
	sed 's/--wrap=\(.*\)/\1 __real_\1/' $(lastword $^) >$@.names
	$(OBJCOPY) --redefine-syms=$@.names $< $@

$(RUNTIMES_DIR)/gprolog/hooks.o: $(addprefix $(GPROLOG_HOOKS_BUILD)/,wrappers.o descriptor.o) \
		$(call target_objects,$(wildcard $(GPROLOG_HOOKS)/*.c))
	$(CC) -r -nostdlib $^ -o $@
