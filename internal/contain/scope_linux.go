package contain

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Units are laid out like this, where a dash in a slice's name is a level:
//
//	safegh.slice
//	  safegh-KEY.slice            one session, with the policy's caps
//	    safegh-SESSION_X.scope    one run
//	    safegh-KEY-Y.slice        a run with tighter caps, and the runs inside it
//
// A scope cannot hold another, so a nested run joins the slice of the run around it.
const (
	unitPrefix = "safegh-"
	topSlice   = "safegh.slice"
)

func unique() string { return fmt.Sprintf("%08x", rand.Uint32()) }

func (l limits) properties() []property {
	return []property{set("TasksMax", l.tasks), set("MemoryMax", l.memory), set("MemorySwapMax", l.swap)}
}

func slice(name string, l limits) unit {
	return unit{name, append(l.properties(), set("StopWhenUnneeded", true))}
}

// join moves this process into a new scope.
func (m *manager) join(name string, properties []property, others []unit) error {
	name += "_" + unique() + ".scope"
	always := []property{set("PIDs", []uint32{uint32(os.Getpid())}), set("CollectMode", "inactive-or-failed")}
	properties = append(always, properties...)
	// systemd writes a cgroup's limits, and its parents', before it moves a process in.
	return m.start(unit{name, properties}, others, func() bool { return filepath.Base(ownCgroup()) == name })
}

func (m *manager) enterScope(s session, total, own limits) error {
	report := askWatcher()
	defer report.close()

	var shared, missing, private []unit
	parent := filepath.Base(filepath.Dir(ownCgroup()))
	sharedDir := filepath.Join(managerDir(), topSlice, unitPrefix+s.key+".slice")
	hasTotal := func() bool { _, ok := readNumber(sharedDir, "pids.max"); return ok }
	if !strings.HasPrefix(parent, unitPrefix) {
		parent = filepath.Base(sharedDir)
		shared = []unit{slice(parent, total)}
		if !hasTotal() {
			missing = shared
		}
	}
	if own != total {
		parent = strings.TrimSuffix(parent, ".slice") + "-" + unique() + ".slice"
		private = []unit{slice(parent, own)}
	}
	// A scope is stopped whole when one process is killed for memory, unless it says otherwise. Older versions
	// know neither.
	properties := append(own.properties(), set("Slice", parent), set("OOMPolicy", "continue"))
	for refused := false; ; {
		err := m.join(unitPrefix+s.String(), properties, slices.Concat(missing, private))
		if isError(err, "UnitExists") && missing != nil {
			missing = nil
		} else if isError(err, "PropertyReadOnly") && !refused {
			properties, refused = properties[:len(properties)-1], true
		} else if err != nil {
			return err
		} else {
			break
		}
	}

	dir := ownCgroup()
	if tasks, _ := readNumber(dir, "pids.max"); tasks != own.tasks || readCgroup(dir, "memory.max") == "" {
		return errors.New("its caps did not take effect")
	}
	// The session's slice may have ended just before the call, and come back bare.
	if shared != nil && !hasTotal() {
		if err := m.mend(shared[0], hasTotal); err != nil {
			return fmt.Errorf("the session has no total: %w", err)
		}
	}
	report.begin(dir, own.memory)
	return nil
}

// mend gives a running slice its caps. systemd lets one that has no unit file become
// transient, but not while it has a job, and not once another run has done so.
func (m *manager) mend(u unit, done func() bool) error {
	for !done() {
		_, err := m.call("StartTransientUnit", u.Name, "replace", u.Properties, []unit{})
		if err != nil && !isError(err, "UnitExists") {
			return err
		}
	}
	return nil
}
