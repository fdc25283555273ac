TEST_PACKAGES += ocaml-nox ocaml-dune

OCAML_HOME := $(shell ocamlopt -where 2>/dev/null)

ifneq ($(wildcard $(OCAML_HOME)/caml/version.h),)
PRODUCTS += $(addprefix $(RUNTIMES_DIR)/ocaml/,descriptor.o decoder.o flags)
LINT_CFLAGS += -isystem $(OCAML_HOME)

# `make profiles` writes the one for the ocamlopt in PATH.
OCAML_PROFILE := ocaml/ocaml-$(basename $(shell ocamlopt -version)).profile
FRESH_PROFILES += $(OCAML_PROFILE)
$(FRESH)/$(OCAML_PROFILE): PROFILE_FLAGS := -isystem $(OCAML_HOME)

$(BUILD)/obj/target/runtimes/ocaml/descriptor.o: RUNTIME_CFLAGS := -isystem $(OCAML_HOME)

$(RUNTIMES_DIR)/ocaml/descriptor.o: $(BUILD)/obj/target/runtimes/ocaml/descriptor.o
	install -D -m 644 $< $@
endif
