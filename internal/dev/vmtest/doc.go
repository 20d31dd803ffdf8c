// Package vmtest tries safegh-run, the sweep and the host limits against real
// systemd and cgroups, in a Debian guest that has no network device.
//
// The test binary boots the guest under QEMU's software emulation and runs again
// inside it. No test ever runs on the host. The guest's writes are discarded, and
// its console goes to console.log beside the image. The user's tests run twice, from
// a login session and from inside the user manager, since systemd moves a process
// differently from each. Every runaway stops by itself at 300 processes.
//
// The tests are behind the build tag "vm" because they need the image that image.sh
// builds into .tools/vm, which takes the network once:
//
//	make test-vm
//	make test-vm RUN=Sweep
package vmtest
