## make test-mercury MERCURY_RUNTIME=DIR [MERCURY_OUTPUT=DIR]   test against a built Mercury runtime,
##                    and the compiler's C files (see its page in docs/)

# The descriptor depends on the grade, so it ships as source and needs no Mercury to build.
PRODUCTS += $(addprefix $(RUNTIMES_DIR)/mercury/,descriptor.c constants.h decoder.o flags)

# The profile of each grade needs Mercury's headers: `make test-mercury` checks it.
FRESH_PROFILES += mercury/mercury-unknown-grade.profile
%/mercury-unknown-grade.profile: PROFILE_FLAGS = -DMERCURY_UNKNOWN_GRADE

# No package provides Mercury's headers, and clang has no global register variables.
LINT_NO_TIDY += c_helpers/runtimes/mercury/descriptor.c \
	$(wildcard tests/mercury/*/*.c tests/mercury_names/programs/stock/*.c)
LINT_CFLAGS += -Ic_helpers/runtimes/mercury

.PHONY: test-mercury
ifeq ($(strip $(MERCURY_RUNTIME)),)
test-mercury:
	$(error set MERCURY_RUNTIME to a directory that holds libmer_rt.a and Mercury's runtime headers)
else
test-mercury: all
	VMGLASS_BUILD="$(BUILD)" MERCURY_RUNTIME="$(MERCURY_RUNTIME)" MERCURY_CFLAGS="$(MERCURY_CFLAGS)" \
		MERCURY_LIBS="$(MERCURY_LIBS)" MERCURY_OUTPUT="$(MERCURY_OUTPUT)" $(PYTHON) -m pytest tests/mercury
endif
