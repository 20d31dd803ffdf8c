package hostlimits

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const slice = userSlice + "user-1000.slice/"

func put(t *testing.T, h *Host, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(h.root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// running returns a folder that passes for a booted machine, where a reload writes these files.
func running(t *testing.T, afterReload map[string]string) *Host {
	h := &Host{root: t.TempDir(), out: io.Discard}
	h.run = func(...string) error { put(t, h, afterReload); return nil }
	put(t, h, map[string]string{
		"run/systemd/system/unit": "", cgroups + "cgroup.controllers": "memory pids", panicFile: "-1",
		"proc/meminfo": "MemTotal: 1024000 kB", "proc/sys/kernel/threads-max": "50000", "proc/sys/kernel/pid_max": "4194304",
		slice + "pids.max": "16500", slice + "memory.high": "max", slice + "memory.max": "max",
	})
	return h
}

func taken(tasks string) map[string]string {
	return map[string]string{slice + "pids.max": tasks, slice + "memory.high": "629145600", slice + "memory.max": "734003200"}
}

func TestApplyReadsTheValuesBack(t *testing.T) {
	for name, c := range map[string]struct {
		afterReload map[string]string
		complaint   string
	}{
		"taken":      {taken("1000"), ""},
		"tighter":    {taken("500"), ""},
		"looser":     {taken("1001"), "pids.max is 1001 tasks, and not 1000 tasks"},
		"unreadable": {taken(""), "pids.max is unknown"},
		"ignored":    {nil, "memory.max is max, and not 700 MiB"},
	} {
		err := running(t, c.afterReload).Apply()
		otherComplaint := err != nil && !strings.Contains(err.Error(), c.complaint)
		if (err == nil) != (c.complaint == "") || otherComplaint {
			t.Errorf("%s: got %v, want %q", name, err, c.complaint)
		}
	}
}

func TestApplyFailsWithTheReload(t *testing.T) {
	h, broken := running(t, nil), errors.New("no bus")
	h.run = func(...string) error { return broken }
	if err := h.Apply(); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestApplyNeedsSystemd(t *testing.T) {
	h := running(t, nil)
	if err := errors.Join(os.RemoveAll(filepath.Join(h.root, "run")), h.Apply()); err == nil || !strings.Contains(err.Error(), "booted with systemd") ||
		h.has("etc") {
		t.Errorf("got %v, and files were written: %v", err, h.has("etc"))
	}
}

func TestRemoveRestoresThePanicValue(t *testing.T) {
	for meanwhile, want := range map[string]string{"10": "-1", "30": "30"} {
		h := running(t, taken("1000"))
		if err := errors.Join(h.Apply(), h.Apply()); err != nil || h.read(panicFile) != "10" {
			t.Fatalf("%v, and kernel.panic is %s", err, h.read(panicFile))
		}
		put(t, h, map[string]string{panicFile: meanwhile})
		if err := h.Remove(); err != nil || h.read(panicFile) != want {
			t.Errorf("%v, and kernel.panic is %s, want %s", err, h.read(panicFile), want)
		}
	}
}

func TestApplyReplacesAnOlderVersionsFile(t *testing.T) {
	h := running(t, taken("1000"))
	put(t, h, map[string]string{dropInName: signed("[Slice]\nTasksMax=5%\n")})
	if err := h.Apply(); err != nil || !strings.Contains(h.read(dropInName), "TasksMax=2%") {
		t.Errorf("%v, and the drop-in is %s", err, h.read(dropInName))
	}
}
