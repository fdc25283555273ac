TEST_PACKAGES += gprolog
BENCH_PACKAGES += gprolog

GPLC ?= gplc
GPROLOG_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(GPLC))))..)
GPROLOG_HEADER := $(wildcard $(GPROLOG_HOME)/include/fd_to_c.h)
GPROLOG_VERSION := $(if $(GPROLOG_HEADER),$(shell \
	sed -n 's/^.define PROLOG_VERSION *"\(.*\)"/\1/p' $(GPROLOG_HEADER)))
GPROLOG_CPU := $(if $(GPROLOG_HEADER),$(shell \
	sed -n 's/^.define M_CPU *"\(.*\)"/\1/p' $(GPROLOG_HEADER)))
GPROLOG_DIR := $(RUNTIMES_DIR)/gprolog
GPROLOG_PRODUCTS := $(addprefix $(GPROLOG_DIR)/,descriptor.o decoder.o flags)

ifeq ($(GPROLOG_VERSION) $(GPROLOG_CPU),1.4.5 x86_64)
PRODUCTS += $(GPROLOG_PRODUCTS)
FRESH_PROFILES += gprolog/gprolog-1.4.5.profile
LINT_CFLAGS += -isystem $(GPROLOG_HOME)/include
else ifneq ($(GPROLOG_HEADER),)
$(info The gprolog adapter is not built: it supports GNU Prolog 1.4.5 on x86_64, \
	not $(GPROLOG_VERSION) on $(GPROLOG_CPU).)
endif

$(BUILD)/obj/target/runtimes/gprolog/descriptor.o: \
	RUNTIME_CFLAGS := -isystem $(GPROLOG_HOME)/include
$(FRESH)/gprolog/%.profile: PROFILE_FLAGS := -isystem $(GPROLOG_HOME)/include
$(GPROLOG_DIR)/descriptor.o: $(BUILD)/obj/target/runtimes/gprolog/descriptor.o
	install -D -m 644 $< $@

GPROLOG_DEMO := c_helpers/runtimes/gprolog/demo

$(BUILD)/demo/queens: $(GPROLOG_DEMO)/queens.pl $(GPROLOG_PRODUCTS) $(LIBRARY) | all
	@mkdir -p $(@D)
	$(GPLC) --no-top-level -o $@ $< $$($(BUILD)/bin/vmglass flags gprolog)

.PHONY: run-demo
run-demo: $(BUILD)/demo/queens
	$(BUILD)/bin/vmglass -nx -batch -x $(GPROLOG_DEMO)/queens.gdb $<
