# `make install` and `make uninstall`, to PREFIX under DESTDIR. See docs/install.md.

PREFIX ?= /usr/local
# These come only from the command line: a DATADIR in the environment is about something else.
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
LIBEXECDIR = $(PREFIX)/libexec
INCLUDEDIR = $(PREFIX)/include
DATADIR = $(PREFIX)/share
ZSHDIR = $(DATADIR)/zsh/site-functions
SYSTEMDDIR = $(PREFIX)/lib/systemd/system
# The Python client is installed only where this is given; pip is the usual way.
PYTHONDIR =

# $(call put,MODE,FOLDER,FILES) and $(call put_tree,FOLDER,FROM,NAMES), whatever the umask.
put = install -D -m $(1) -t "$(DESTDIR)$(2)" $(3)
put_tree = (cd $(2) && find $(3) -type f ! -path '*/__pycache__/*') | while read -r file; do \
               install -D -m 644 "$(2)/$$file" "$(DESTDIR)$(1)/$$file" || exit; done
write_to = install -D -m 644 /dev/stdin "$(DESTDIR)$(1)"

# With PREFIX=~/.local, some shells leave the tilde, and a folder named ~ would be made here.
ifneq ($(filter install% uninstall,$(MAKECMDGOALS)),)
$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX is '$(PREFIX)'; give a path that starts with /))
endif

.PHONY: installable install install-programs install-library install-data install-python uninstall
install: install-programs install-library install-data $(if $(PYTHONDIR),install-python)

# The programs find each other side by side. Only the one that people run is on the PATH.
install-programs: all
	@$(call put,755,$(LIBEXECDIR)/ghostpool,$(BUILD)/ghostpool $(PROGRAMS_APART))
	@install -d "$(DESTDIR)$(BINDIR)"
	@ln -sfr "$(DESTDIR)$(LIBEXECDIR)/ghostpool/ghostpool" "$(DESTDIR)$(BINDIR)/ghostpool"
	@echo "installed $(DESTDIR)$(BINDIR)/ghostpool"

install-library: library
	@$(call put,644,$(LIBDIR),$(BUILD)/$(LIBRARY))
	@ln -sf $(LIBRARY) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	@ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libghostpool.so"
	@$(call put_tree,$(INCLUDEDIR),include,.)
	@printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: ghostpool' \
	    "Description: Puts a robot's program into a Ghostpool world" 'Version: $(VERSION)' \
	    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lghostpool' | \
	    $(call write_to,$(LIBDIR)/pkgconfig/ghostpool.pc)
	@[ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig

installable: all manual
system-test-parts: installable
install-data: manual
	@$(call put,644,$(DATADIR)/man/man1,$(BUILD)/share/ghostpool.1)
	@$(call write_to,$(DATADIR)/bash-completion/completions/ghostpool) <$(BUILD)/share/ghostpool.bash
	@$(call put,644,$(ZSHDIR),$(BUILD)/share/_ghostpool)
	@$(call put_tree,$(DATADIR)/ghostpool,.,scenes vehicles firmware-bridge proto)
	@$(call put_tree,$(DATADIR)/ghostpool,tools,examples)
	@$(call put_tree,$(DATADIR)/doc/ghostpool,.,README.md CONTRIBUTING.md LICENSE docs)
	@for unit in tools/systemd/*.service; do \
	    sed 's|=/usr/local/bin/|=$(BINDIR)/|' "$$unit" | $(call write_to,$(SYSTEMDDIR)/$${unit##*/}) || exit; \
	done
	@$(call write_to,$(PREFIX)/lib/sysusers.d/ghostpool.conf) <tools/systemd/ghostpool.sysusers

install-python: python
	@$(call put_tree,$(PYTHONDIR),tools/python,ghostpool)

# What users stored, such as a server's state, is never touched.
uninstall:
	@cd "$(or $(DESTDIR),/)" && rm -rf "./$(BINDIR)/ghostpool" "./$(LIBEXECDIR)/ghostpool" \
	    "./$(LIBDIR)"/libghostpool.so* "./$(LIBDIR)/pkgconfig/ghostpool.pc" \
	    "./$(INCLUDEDIR)/ghostpool.h" "./$(INCLUDEDIR)/ghostpool" \
	    "./$(DATADIR)/ghostpool" "./$(DATADIR)/doc/ghostpool" "./$(DATADIR)/man/man1/ghostpool.1" \
	    "./$(DATADIR)/bash-completion/completions/ghostpool" "./$(ZSHDIR)/_ghostpool" \
	    "./$(PREFIX)/lib/sysusers.d/ghostpool.conf" $(if $(PYTHONDIR),"./$(PYTHONDIR)/ghostpool") \
	    $(foreach unit,$(notdir $(wildcard tools/systemd/*.service)),"./$(SYSTEMDDIR)/$(unit)")

DEB_OUT ?= $(BUILD)
.PHONY: deb
deb: installable python
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/ghostpool PREFIX=/usr \
	    LIBDIR=/usr/lib/$$($(CC) -print-multiarch) ZSHDIR=/usr/share/zsh/vendor-completions \
	    SYSTEMDDIR=/lib/systemd/system PYTHONDIR=/usr/lib/python3/dist-packages >/dev/null
	@CC='$(CC)' tools/debian/pack $(BUILD)/deb $(VERSION) "$(DEB_OUT)"

# Needs debootstrap, and about 6 GB.
.PHONY: test-bare
test-bare:
	$(AS_ROOT) tools/debian/try-bare $(BUILD)/bare
