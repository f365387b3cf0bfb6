# The man page, and completion for bash and zsh. Commands and options come from the program.

MANUAL := $(addprefix $(BUILD)/share/,ghostpool.1 ghostpool.bash _ghostpool)

.PHONY: manual
manual system-test-parts: $(MANUAL)
# So that `sudo make install` leaves no file of root's here. A cross build cannot run the program.
all: $(if $(filter $(shell uname -m)-%,$(shell $(CC) -dumpmachine)),$(MANUAL))

$(BUILD)/share/ghostpool.1: tools/manual/ghostpool.1.in $(BUILD)/ghostpool
	@mkdir -p $(@D)
	@$(RUN) $(BUILD)/ghostpool manual >$@.commands
	@version=$$($(RUN) $(BUILD)/ghostpool --version) && \
	    sed -e "s/@VERSION@/$${version#* }/" -e '/@COMMANDS@/{r $@.commands' -e 'd}' $< >$@
	@rm $@.commands

$(BUILD)/share/ghostpool.bash $(BUILD)/share/_ghostpool: $(BUILD)/share/%: tools/manual/%
	@mkdir -p $(@D)
	@cp $< $@
