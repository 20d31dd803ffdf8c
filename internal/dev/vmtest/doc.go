// Package vmtest tries safegh-run, the sweep and the host limits against real
// systemd and cgroups, in a Debian guest that has no network device.
//
// The test binary boots the guest under QEMU's software emulation and runs again
// inside it. No test ever runs on the host. They are behind the build tag "vm"
// because they need the image that image.sh builds:
//
//	make test-vm
//	make test-vm RUN=Sweep
package vmtest
