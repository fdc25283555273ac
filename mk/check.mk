## make demo          stop an N-queens search in GDB, and show its stacks
## make test          run the tests; PYTEST_FLAGS selects among them
## make test-matrix   run the slow tests: gdbserver, other architectures, optimisations and GDB 18
## make fuzz          fuzz the walker, the decoders and the reading of files, FUZZ_SECONDS each
## make bench         measure speed against peers
## make lint          check the format, warnings and types of all code
##
## Each of those first installs the Debian packages that it lacks. LIST_PACKAGES=1 only lists them.

BASE_PACKAGES := gcc libc6-dev binutils gdb python3 $(HOST_PACKAGES)
TEST_PACKAGES += $(BASE_PACKAGES) g++ clang libclang-rt-14-dev python3-pytest python3-pytest-xdist \
	graphviz valgrind pkgconf git tmux zstd xz-utils
MATRIX_PACKAGES := gdbserver gdb-multiarch qemu-user gcc-i686-linux-gnu libc6-dev-i386-cross \
	gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-powerpc-linux-gnu libc6-dev-powerpc-cross
LINT_PACKAGES := clang-format clang-tidy black flake8 mypy python3-typeshed
PYTEST = VMGLASS_BUILD=$(BUILD) $(PYTHON) -m pytest -q -n auto --dist loadfile $(PYTEST_FLAGS)
FUZZ_SECONDS ?= 60

# A second make, because which adapters can be built depends on what was just installed.
define with_packages
@if LIST_PACKAGES=$(LIST_PACKAGES) tools/need-packages $(sort $(1)); \
	then $(MAKE) --no-print-directory $(2) run-$@; else [ $$? = 3 ]; fi
endef

.PHONY: demo test test-matrix fuzz bench lint format
.PHONY: run-test run-test-matrix run-fuzz run-bench run-lint
demo:
	@[ -e $(BUILD)/bin/vmglass ] || [ -n "$(LIST_PACKAGES)" ] || echo 'Building vmglass first.' >&2
	+$(call with_packages,$(BASE_PACKAGES) gprolog,-s)
test fuzz:
	+$(call with_packages,$(TEST_PACKAGES))
test-matrix:
	+$(call with_packages,$(TEST_PACKAGES) $(MATRIX_PACKAGES))
bench:
	+$(call with_packages,$(TEST_PACKAGES) $(BENCH_PACKAGES))
lint:
	+$(call with_packages,$(TEST_PACKAGES) $(LINT_PACKAGES))

run-test: all
	$(PYTEST)

# Debian 12 has only GDB 13. Name a newer one with NEW_GDB, or micromamba fetches conda-forge's.
NEW_GDB ?= $(BUILD)/new-gdb/bin/gdb
$(BUILD)/new-gdb/bin/gdb:
	@command -v micromamba >/dev/null || { echo 'Set NEW_GDB to a GDB 18, or install micromamba.'; exit 1; }
	micromamba create -q -y -p $(abspath $(BUILD)/new-gdb) -c conda-forge 'gdb>=18'

run-test-matrix: all $(NEW_GDB)
	VMGLASS_NEW_GDB=$(abspath $(NEW_GDB)) $(PYTEST) tests/matrix
	VMGLASS_GDB=$(abspath $(NEW_GDB)) $(PYTEST) tests/commands

# The host's C under ASan and UBSan, with counters for libFuzzer. The registry is an array made by the
# linker, which ASan's padding would break up.
SANITIZED := $(patsubst c_helpers/%.c,$(BUILD)/obj/sanitized/%.o,\
	$(HOST_SOURCES) $(call sources_of,cli/dump) c_helpers/cli/installation.c)
$(BUILD)/obj/sanitized/%.o: c_helpers/%.c
	@mkdir -p $(@D)
	clang $(BASE_CFLAGS) -Werror -O1 -gline-tables-only -fno-pie -DVMG_VERSION='"sanitized"' \
		-fsanitize=address,undefined -fno-sanitize-recover=all -mllvm -asan-globals=0 \
		-fsanitize-coverage=inline-8bit-counters,pc-table -c $< -o $@
$(BUILD)/obj/sanitized.a: $(SANITIZED)
	rm -f $@
	$(AR) qcsT $@ $^

run-fuzz: all
	VMGLASS_BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) tests/fuzz/fuzz.py $(FUZZ_SECONDS)

# The peers that Debian lacks.
PEERS ?= $(BUILD)/peers
$(BUILD)/peers:
	@command -v micromamba >/dev/null || { echo 'Set PEERS to a prefix with py-spy and pystack, or install micromamba.'; exit 1; }
	micromamba create -q -y -p $(abspath $@) -c conda-forge py-spy pystack

run-bench: all | $(PEERS)
	@for benchmark in $(or $(BENCHMARKS),$(sort $(wildcard tests/bench/bench_*.py))); do \
		echo "== $$benchmark"; \
		PATH="$$PATH:$(abspath $(PEERS))/bin" VMGLASS_BUILD=$(BUILD) PYTHONPATH=tests \
			$(PYTHON) $$benchmark || exit; done

C_FILES = $(sort $(shell find c_helpers tests -name '*.[ch]'))
TIDY_FILES = $(filter-out $(LINT_NO_TIDY),$(filter %.c,$(C_FILES)))
PYTHON_SOURCE := gdb_scripts tools
PYTHON_FILES := $(PYTHON_SOURCE) tests
# How far the static analyser follows each function. Its own default, 225000, takes ten times as long.
ANALYZER_NODES ?= 20000
TIDY_FLAGS = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) \
	-std=gnu11 -Wall -Wextra -DVMG_HOOKS -Ic_helpers/include -Ic_helpers \
	-Itests/support/programs -DVMG_VERSION=__VERSION__ $(LINT_CFLAGS)

run-lint:
	@clang-format --dry-run -Werror $(C_FILES)
	$(PYTHON) -m black -q --check --diff $(PYTHON_FILES)
	$(PYTHON) -m flake8 $(PYTHON_FILES)
	$(PYTHON) -m mypy $(PYTHON_SOURCE)
	$(MAKE) -s BUILD=$(BUILD)/lint WERROR=-Werror all
	$(PYTHON) tools/check_layers.py $(BUILD)/lint/obj/target $(BUILD)/lint/obj/host
	@printf '%s\n' $(TIDY_FILES) | xargs -P "$$(nproc)" -n 8 sh -c \
		'clang-tidy --quiet "$$@" -- $(TIDY_FLAGS) 2>/dev/null' clang-tidy

format:
	@clang-format -i $(C_FILES)
	$(PYTHON) -m black -q $(PYTHON_FILES)
