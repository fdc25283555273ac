## make test-swipl SWIPL=PROGRAM   test against an SWI-Prolog that you have built (see its page in docs/)

# The profiles need no SWI-Prolog. The descriptor needs its source tree, and so ships as source.
TEST_PACKAGES += swi-prolog-nox
BENCH_PACKAGES += swi-prolog-nox
LINT_CFLAGS += -DVMG_SWIPL_VERSION=90004 -isystem /usr/lib/swi-prolog/include
PRODUCTS += $(addprefix $(RUNTIMES_DIR)/swipl/,descriptor.c layout.h decoder.o flags)
FRESH_PROFILES += swipl/swipl-9.0.4.profile swipl/swipl-9.2.9.profile

$(FRESH)/swipl/swipl-9.0.4.profile: PROFILE_FLAGS := -DVMG_SWIPL_VERSION=90004
$(FRESH)/swipl/swipl-9.2.9.profile: PROFILE_FLAGS := -DVMG_SWIPL_VERSION=90209

.PHONY: test-swipl
test-swipl: all
	VMGLASS_SWIPL=$(abspath $(or $(SWIPL),$(error set SWIPL to the swipl program))) $(PYTEST) tests/swipl
