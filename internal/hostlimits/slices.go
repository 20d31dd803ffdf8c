package hostlimits

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

const (
	cgroups   = "sys/fs/cgroup/"
	userSlice = cgroups + "user.slice/"

	unknown   = -1
	unlimited = math.MaxInt64
)

// A limit is a setting of systemd's, and the cgroup file in which it shows.
type limit struct {
	setting, cgroupFile string
	percent             int64
	isMemory            bool
}

var limits = []limit{
	{"TasksMax", "pids.max", 2, false},
	{"MemoryHigh", "memory.high", 60, true},
	{"MemoryMax", "memory.max", 70, true},
}

// A reading is one limit on one running slice. Any number may be unknown.
type reading struct {
	limit
	slice, file        string
	planned, now, used int64
}

// inForce accepts a tighter limit, which an administrator has set for that user.
func (r reading) inForce() bool { return r.now != unknown && r.now <= r.planned }

func (l limit) format(n int64) string {
	switch {
	case n == unknown:
		return "unknown"
	case n == unlimited:
		return "max"
	case l.isMemory:
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d tasks", n)
}

func (h *Host) readings() []reading {
	dir, _ := h.path(userSlice)
	entries, _ := os.ReadDir(dir) // there is none until someone logs in
	var all []reading
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "user-") && strings.HasSuffix(name, ".slice") {
			for _, l := range limits {
				file := userSlice + name + "/" + l.cgroupFile
				all = append(all, reading{l, name, "/" + file, h.planned(l), number(h.read(file)), h.used(l, userSlice+name)})
			}
		}
	}
	return all
}

// settle returns the readings once all are done, or patience has run out. systemd writes them after it
// answers a reload.
func (h *Host) settle(done func(reading) bool) []reading {
	for deadline := time.Now().Add(h.patience); ; time.Sleep(50 * time.Millisecond) {
		readings := h.readings()
		if !slices.ContainsFunc(readings, func(r reading) bool { return !done(r) }) || time.Now().After(deadline) {
			return readings
		}
	}
}

// planned works out a percentage as systemd does: of the kernel's most tasks, or
// of RAM in whole pages, or of a container's limit if that is lower.
func (h *Host) planned(l limit) int64 {
	unit := int64(1)
	totals := []int64{
		number(h.read("proc/sys/kernel/threads-max")),
		number(h.read("proc/sys/kernel/pid_max")) - 1,
		number(h.read(cgroups + "pids.max")),
	}
	if l.isMemory {
		unit = int64(os.Getpagesize())
		totals = []int64{field(h.read("proc/meminfo"), "MemTotal:") * 1024, number(h.read(cgroups + "memory.max"))}
	}
	if totals = slices.DeleteFunc(totals, func(n int64) bool { return n < 0 || n == unlimited }); len(totals) == 0 {
		return unknown
	}
	return slices.Min(totals) / unit * l.percent / 100 * unit
}

// used leaves out the caches that the kernel drops to meet a limit. They fill any machine that has been up a while.
func (h *Host) used(l limit, dir string) int64 {
	if !l.isMemory {
		return number(h.read(dir + "/pids.current"))
	}
	used, stat := number(h.read(dir+"/memory.current")), h.read(dir+"/memory.stat")
	for _, cache := range []string{"active_file", "inactive_file", "slab_reclaimable"} {
		if n := field(stat, cache); n > 0 && used > 0 {
			used = max(used-n, 0)
		}
	}
	return used
}

func (h *Host) show(readings []reading) {
	if len(readings) == 0 {
		h.say("\nNo user's slice is running.")
	} else {
		table := tabwriter.NewWriter(h.out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "\nSLICE\tFILE\tIN USE\tLIMIT NOW\tSAFEGH'S LIMIT")
		for _, r := range readings {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.slice, r.cgroupFile, r.format(r.used), r.format(r.now),
				r.format(r.planned))
		}
		_ = table.Flush() // as with say, a report that cannot be written stops nothing
	}
	if value := h.read(panicFile); value != "" {
		h.say("kernel.panic is %s.", value)
	}
}

func number(text string) int64 {
	if text == "max" {
		return unlimited
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return unknown
	}
	return n
}

// field returns the number after key.
func field(text, key string) int64 {
	words := strings.Fields(text)
	if at := slices.Index(words, key); at >= 0 && at+1 < len(words) {
		return number(words[at+1])
	}
	return unknown
}
