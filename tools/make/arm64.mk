# `make test-arm64` cross-builds for a Raspberry Pi or a Jetson, and runs tests under qemu-user.
# It needs mmdebstrap, gcc-aarch64-linux-gnu and qemu-user-binfmt.

ARM64_ROOT ?= $(abspath $(BUILD))/arm64-root
ARM64_PACKAGES = check $(filter lib%,$(shell sed -n 's/^build //p' tools/packages.txt))
ARM64_LIBRARIES = $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu
ARM64 = QEMU_LD_PREFIX=$(ARM64_ROOT) PKG_CONFIG_SYSROOT_DIR=$(ARM64_ROOT) \
        PKG_CONFIG_LIBDIR=$(ARM64_LIBRARIES)/pkgconfig:$(ARM64_ROOT)/usr/share/pkgconfig \
        $(MAKE) BUILD=$(BUILD)/arm64 CC='aarch64-linux-gnu-gcc --sysroot=$(ARM64_ROOT)' VIEWER=no VIDEO=no \
        LDFLAGS=-Wl,-rpath-link,$(ARM64_LIBRARIES):$(ARM64_ROOT)/lib/aarch64-linux-gnu
ARM64_TESTS := demo bridge fuse library record run tap_ping tap_mavlink universe

# QEMU looks here first for every path, so only the libraries may stay.
$(ARM64_ROOT)/usr/include/check.h:
	$(if $(word 2,$(ARM64_ROOT)),$(error give an ARM64_ROOT with no space in its path))
	@mkdir -p $(ARM64_ROOT)
	mmdebstrap --variant=extract --architectures=arm64 $(ARM64_PACKAGES:%=--include=%) bookworm $(ARM64_ROOT)
	cd $(ARM64_ROOT) && rm -rf dev etc proc run sys tmp var

.PHONY: arm64 test-arm64
arm64: $(ARM64_ROOT)/usr/include/check.h
	@+$(ARM64) all
test-arm64: arm64
	@+CK_TIMEOUT_MULTIPLIER=20 $(ARM64) CPPFLAGS=-DEMULATED test-unit
	@+$(ARM64) test-system PYTEST_FLAGS='$(ARM64_TESTS:%=tests/system/test_%.py)'
