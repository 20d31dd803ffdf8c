//go:build vm

package vmtest

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var image = flag.String("image", "", "the folder that image.sh has filled")

const (
	// guestMark on the kernel's command line is what lets the tests run.
	guestMark = "safegh_vmtest"
	verdict   = "vmtest: exit "

	bootTimeout = 5 * time.Minute
	runTimeout  = 50 * time.Minute
)

// start runs the tests once as root, and as a user from each side of the user
// manager. Moving a process in from a login session takes the system manager's help.
const start = `#!/bin/sh
export PATH=/opt:$PATH SYSTEMD_PAGER=
status=0
pass() { echo "=== $1"; shift; "$@" </dev/null || status=1; }
tests="/opt/vmtest.test"
echo "=== $(uname -sr), $(systemctl --version | head -n 1)"
loginctl enable-linger tester
pass "a user, in a login session" runuser -l tester -c "$tests -test.skip=^TestHost -place=session-"
pass "a user, inside the user manager" runuser -l tester -c "systemd-run --user --quiet --scope $tests -test.skip=^TestHost -place=user@"
pass "root" $tests -test.skip=^TestUser -place=system.slice
echo "` + verdict + `$status"
`

var place = flag.String("place", "", "in the guest, a part of the cgroup that the tests should find themselves in")

func TestMain(m *testing.M) {
	flag.Parse()
	commandLine, _ := os.ReadFile("/proc/cmdline")
	run := boot
	if slices.Contains(strings.Fields(string(commandLine)), guestMark) {
		run = func() error { return inGuest(m) }
	}
	if err := run(); err != nil {
		fmt.Println("vmtest:", err)
		os.Exit(1)
	}
}

func inGuest(m *testing.M) error {
	filter, err := os.ReadFile("/opt/filter")
	if err = errors.Join(err, flag.Set("test.run", string(filter)), flag.Set("test.v", "true")); err != nil {
		return err
	}
	if cgroup, _ := os.ReadFile("/proc/self/cgroup"); !strings.Contains(string(cgroup), *place) {
		return fmt.Errorf("the tests are in %s, and not in %s", cgroup, *place)
	}
	if m.Run() != 0 {
		return errors.New("tests failed")
	}
	return nil
}

func boot() error {
	if *image == "" {
		return errors.New("no -image was given; `make test-vm` builds one and runs these tests")
	}
	dir, err := os.MkdirTemp("", "safegh-vm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	disk, console := filepath.Join(dir, "disk"), filepath.Join(*image, "console.log")
	if err := pack(ctx, filepath.Join(dir, "files"), disk); err != nil {
		return err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	booting := time.AfterFunc(bootTimeout, func() { cancel(errors.New("the guest did not boot in time")) })
	time.AfterFunc(runTimeout, func() { cancel(errors.New("the tests did not end in time")) })
	escaped := strings.NewReplacer(",", ",,").Replace
	qemu := exec.CommandContext(ctx, "qemu-system-x86_64", "-accel", "tcg", "-smp", "2", "-m", "4G",
		"-nodefaults", "-nic", "none", "-display", "none", "-no-reboot", "-snapshot",
		"-kernel", filepath.Join(*image, "vmlinuz"), "-initrd", filepath.Join(*image, "initrd.img"),
		"-append", "root=/dev/vda rw console=ttyS0 quiet mitigations=off systemd.getty_auto=no "+guestMark,
		"-drive", "if=virtio,format=raw,file="+escaped(filepath.Join(*image, "root.ext2")),
		"-drive", "if=virtio,format=raw,file="+escaped(disk),
		"-serial", "file:"+console, "-serial", "stdio")
	qemu.Stderr, qemu.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	output, err := qemu.StdoutPipe()
	if err == nil {
		err = qemu.Start()
	}
	if err != nil {
		return err
	}
	defer func() { cancel(nil); _ = qemu.Wait() }() // it is killed, and says so

	ran := false
	for lines := bufio.NewScanner(output); lines.Scan(); {
		booting.Stop()
		status, ended := strings.CutPrefix(lines.Text(), verdict)
		switch {
		case !ended:
			fmt.Println(lines.Text())
			ran = ran || strings.HasPrefix(lines.Text(), "=== RUN")
		case status != "0":
			return errors.New("tests failed in the guest")
		case !ran:
			return errors.New("no test matches")
		default:
			return nil
		}
	}
	return errors.Join(context.Cause(ctx), fmt.Errorf("the guest gave no verdict; its console is in %s", console))
}

// pack makes the guest's second disk, with safegh and these tests on it.
func pack(ctx context.Context, files, disk string) error {
	if err := errors.Join(
		os.Mkdir(files, 0o755),
		os.WriteFile(filepath.Join(files, "start"), []byte(start), 0o755),
		os.WriteFile(filepath.Join(files, "filter"), []byte(flag.Lookup("test.run").Value.String()), 0o644),
	); err != nil {
		return err
	}
	for _, argv := range [][]string{
		{"go", "build", "-trimpath", "-o", files, "../../../cmd/...", "../bench/empty"},
		{"go", "test", "-c", "-tags", "vm", "-o", files, "."},
		{"cp", "-R", "../../../cmd/safegh/systemd", files},
		{"chmod", "-R", "a+rX", files},
		{"genext2fs", "--block-size", "4096", "--size-in-blocks", "32768", "--root", files, disk},
	} {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, out)
		}
	}
	return nil
}
