# `make` builds into build/, which is laid out like an installed tree. See `make help`.

VERSION := $(shell cat VERSION)
BUILD ?= build
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
CFLAGS ?= -O2 -g
# Set it empty for quicker relinking.
LTO ?= -flto
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
BASE_CFLAGS := -std=c11 $(WARNINGS) -Ic_helpers/include -Ic_helpers -MMD -MP
comma := ,
PERCENT := %
# The flags $(1), if the compiler takes them and its machine matches $(2).
accepted = $(if $(filter $(or $(2),%),$(shell $(CC) -dumpmachine 2>/dev/null)),$(shell \
	$(CC) $(1) -Werror -E -x c /dev/null >/dev/null 2>&1 && echo $(1)))
# Code that is linked into other people's programs. Some runtimes pin machine registers, which
# the hooks that run inside them leave alone.
PINNED := $(call accepted,-ffixed-r12 -ffixed-r13 -ffixed-r14 -ffixed-r15,x86_64-%)
FOR_SIZE := $(or $(call accepted,-Oz),-Os)
TARGET_CFLAGS = $(BASE_CFLAGS) $(CFLAGS) -fPIC -ffunction-sections -fdata-sections
# The walker clears a small struct for each frame, for which gcc's own choice is slow.
HOST_CFLAGS := $(BASE_CFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -fno-semantic-interposition $(LTO) \
	$(call accepted,-mmemset-strategy=vector_loop:512:noalign$(comma)libcall:-1:noalign)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

include mk/build.mk
include $(wildcard c_helpers/runtimes/*/*.mk)
include $(wildcard mk/check.mk mk/install.mk)

.PHONY: all clean help
all: $(PRODUCTS)

clean:
	rm -rf $(BUILD)

help:
	@sed -n 's/^## //p' $(filter-out %.d,$(MAKEFILE_LIST))

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
