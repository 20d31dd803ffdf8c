// Package hostlimits installs the machine's backstop: limits on every user's
// slice, a reboot after a kernel panic, and Netdata's alarms.
//
// It changes only files that it wrote and that nobody has edited since.
package hostlimits

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	securejoin "github.com/cyphar/filepath-securejoin"

	"github.com/safegh/safegh/internal/realpath"
)

// A Host is the machine, or a folder that stands for one.
type Host struct {
	root string
	out  io.Writer
	// run starts one of the machine's programs. It is nil for a folder, which has nothing live to change.
	run func(argv ...string) error
	// patience is how long systemd gets to write the cgroup files after a reload.
	patience time.Duration
}

// Machine returns the running machine. What is planned or done is written to out.
func Machine(ctx context.Context, out io.Writer) *Host {
	return &Host{root: "/", out: out, patience: 10 * time.Second, run: func(argv ...string) error {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
		defer cancel()
		if said, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(argv, " "), errors.Join(err, errors.New(strings.TrimSpace(string(said)))))
		}
		return nil
	}}
}

// Folder returns a host whose files, /proc and /sys included, are under dir. No
// link leads out of it, no program is run, and only configuration is written.
func Folder(dir string, out io.Writer) (*Host, error) {
	if !realpath.IsFolder(dir) {
		return nil, fmt.Errorf("%q is not a folder", dir)
	}
	root, err := filepath.EvalSymlinks(dir)
	if err == nil {
		root, err = filepath.Abs(root)
	}
	return &Host{root: root, out: out}, err
}

// Plan shows what Apply would do, and what is in force. It changes nothing.
func (h *Host) Plan() error {
	files, err := h.wanted()
	if err != nil {
		return err
	}
	for _, f := range files {
		h.say("%s (%s)", f.path, f.state())
		for line := range strings.Lines(f.body) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				h.say("    %s", line)
			}
		}
	}
	h.show(h.readings())
	if err := h.objections(files); err != nil {
		h.say("\n--apply would refuse:\n%v", err)
	} else {
		h.say("\nNothing was changed. --apply installs this, and --remove takes it out.")
	}
	return nil
}

// Apply installs the limits, and fails unless the running slices then show them.
// It changes nothing if present use exceeds one, or another's file is in the way.
func (h *Host) Apply() error {
	files, err := h.wanted()
	if err != nil {
		return err
	}
	if err := h.objections(files); err != nil {
		return fmt.Errorf("nothing was changed:\n%w", err)
	}
	for _, f := range files {
		if f.installed() {
			h.say("unchanged %s", f.path)
			continue
		}
		if err := f.write(); err != nil {
			return err
		}
		h.say("wrote %s", f.path)
	}
	if h.run == nil {
		h.show(h.readings())
		h.say("\nOnly files were written. They take effect when a system boots from this folder.")
		return nil
	}
	if err := errors.Join(h.setPanic(panicSeconds), h.reload()); err != nil {
		return fmt.Errorf("the files are written, and not all in force: %w", err)
	}
	readings := h.settle(reading.inForce)
	h.show(readings)
	var missed []error
	for _, r := range readings {
		if !r.inForce() {
			missed = append(missed, fmt.Errorf("%s is %s, and not %s", r.file, r.format(r.now), r.format(r.planned)))
		}
	}
	if missed != nil {
		return fmt.Errorf("the limits did not take. `systemctl cat user-UID.slice` shows any file that overrides them, "+
			"and --remove takes ours out:\n%w",
			errors.Join(missed...))
	}
	return nil
}

// Remove undoes Apply. A file that is not safegh's own is left, and is an error if it was once.
func (h *Host) Remove() error {
	var failed []error
	removed := false
	for _, name := range allNames() {
		f, err := h.open(name)
		switch {
		case err != nil || !f.exists:
		case f.edited:
			err = fmt.Errorf("%s has been edited, so it was left in place", f.path)
		case !f.own:
			h.say("left %s, which safegh did not write", f.path)
		default:
			// The file is the only record of the earlier value, so that goes back first.
			if name == sysctlName {
				err = h.restorePanic(f)
			}
			if err == nil {
				err = f.remove()
			}
			if err == nil {
				removed = true
				h.say("removed %s", f.path)
			}
		}
		failed = append(failed, err)
	}
	if !removed {
		h.say("No file of safegh's was removed.")
	}
	// Even then, since an earlier removal may have ended before its reload.
	if h.run != nil && h.supported() == nil {
		failed = append(failed, h.reload())
		readings := h.readings()
		if removed && errors.Join(failed...) == nil {
			readings = h.settle(func(r reading) bool { return r.now != r.planned })
		}
		h.show(readings)
	}
	return errors.Join(failed...)
}

// objections are the reasons not to apply.
func (h *Host) objections(files []file) error {
	all := []error{h.supported()}
	for _, f := range files {
		if f.exists && !f.own {
			all = append(all, fmt.Errorf("%s is %s; move it away to let safegh write its own", f.path, f.state()))
		}
	}
	for _, r := range h.readings() {
		if r.planned != unknown && r.used != unknown && r.used > r.planned {
			all = append(all, fmt.Errorf("%s uses %s, which exceeds %s=%d%% (%s)",
				r.slice, r.format(r.used), r.setting, r.percent, r.format(r.planned)))
		}
	}
	return errors.Join(all...)
}

func (h *Host) supported() error {
	if h.run != nil && (!h.has("run/systemd/system") || !h.has("sys/fs/cgroup/cgroup.controllers")) {
		return errors.New("the limits need Linux, booted with systemd and cgroup v2")
	}
	return nil
}

// reload makes systemd apply its drop-ins to the running slices too. A Netdata that is down reads its alarms
// when it starts.
func (h *Host) reload() error {
	if len(h.netdatas()) > 0 && !h.reloadAlarms() {
		h.say("Netdata could not be reached. It reads its alarms when it next starts.")
	}
	return h.run("systemctl", "daemon-reload")
}

// reloadAlarms falls back on Netdata's signal for that, since Debian's unit hides netdatacli's socket in a
// private /tmp.
func (h *Host) reloadAlarms() bool {
	return h.run("netdatacli", "reload-health") == nil || h.run("/opt/netdata/bin/netdatacli", "reload-health") == nil ||
		h.run("systemctl", "kill", "--kill-who=main", "--signal=USR2", "netdata.service") == nil
}

func (h *Host) say(format string, args ...any) { fmt.Fprintf(h.out, format+"\n", args...) }

// path resolves links as if the root were "/".
func (h *Host) path(name string) (string, error) { return securejoin.SecureJoin(h.root, name) }

func (h *Host) has(name string) bool {
	path, err := h.path(name)
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// read returns "" for a file that cannot be read.
func (h *Host) read(name string) string {
	path, _ := h.path(name)
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
