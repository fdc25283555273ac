## make install       install under PREFIX (/usr/local), staged in DESTDIR; `make uninstall` undoes it
## make dist          pack the committed sources as build/vmglass-VERSION.tar.gz
## make vendor        write the target side as one vmglass.h and one vmglass.c, in build/vendor/

PREFIX ?= /usr/local
DESTINATION = $(DESTDIR)$(PREFIX)
PRODUCTS += $(BUILD)/lib/pkgconfig/vmglass.pc $(BUILD)/vendor/vmglass.c

$(BUILD)/lib/pkgconfig/vmglass.pc: mk/vmglass.pc.in VERSION
	@mkdir -p $(@D)
	sed 's|@VERSION@|$(VERSION)|' $< >$@

$(BUILD)/vendor/vmglass.c: tools/amalgamate.py $(TARGET_SOURCES) $(wildcard c_helpers/*/*.h)
	$(PYTHON) $< $(@D) $(TARGET_SOURCES)

.PHONY: install uninstall dist vendor
vendor: $(BUILD)/vendor/vmglass.c

# Everything finds the rest relative to itself, so nothing depends on PREFIX.
install: all
	rm -rf "$(DESTINATION)/lib/vmglass" "$(DESTINATION)/share/vmglass"
	cd $(BUILD) && find bin include lib -type f | while read -r file; do \
		mode=644; [ ! -x "$$file" ] || mode=755; \
		install -D -m $$mode "$$file" "$(abspath_of_destination)/$$file" || exit; done
	cd gdb_scripts && find . -name '*.py' | while read -r file; do \
		install -D -m 644 "$$file" "$(abspath_of_destination)/share/vmglass/$$file" || exit; done
	install -D -m 644 -t "$(DESTINATION)/share/vmglass/vendor" $(BUILD)/vendor/vmglass.[ch]
	$(PYTHON) -m compileall -q -s "$(DESTDIR)" "$(DESTINATION)/share/vmglass"

abspath_of_destination = $(if $(filter /%,$(firstword $(DESTINATION))),,$(CURDIR)/)$(DESTINATION)

uninstall:
	rm -rf "$(DESTINATION)/lib/vmglass" "$(DESTINATION)/share/vmglass"
	cd "$(DESTINATION)" && rm -f bin/vmglass lib/libvmglass.a lib/pkgconfig/vmglass.pc \
		$(HEADERS:c_helpers/%=%)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=vmglass-$(VERSION)/ -o $(BUILD)/vmglass-$(VERSION).tar.gz HEAD
