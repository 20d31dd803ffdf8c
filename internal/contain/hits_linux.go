package contain

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	tasksLine  = "the task cap of %d was hit, so a process or thread could not start"
	memoryLine = "the memory cap of %s was hit, so a process was killed"
)

// A counter is one that the kernel raises when a cap is hit.
type counter struct {
	dir, file, key string
	fd, before     int
}

// The files and keys in which the kernel counts. Linux 6.11 and later count a
// refused task where the cap is, and pids.events there sums the cgroups below.
// Earlier ones have only that file, and count the task where it was refused.
var (
	refusedAtCap = counter{file: "pids.events.local", key: "max"}
	refusedHere  = counter{file: "pids.events", key: "max"}
	outOfMemory  = counter{file: "memory.events.local", key: "oom"}
	killedHere   = counter{file: "memory.events", key: "oom_kill"}
	fullBelow    = counter{file: "memory.events", key: "oom"}
)

func (c counter) in(dir string) counter { c.dir = dir; return c }

func (c counter) count(text string) int {
	_, rest, _ := strings.Cut("\n"+text, "\n"+c.key+" ")
	number, _, _ := strings.Cut(rest, "\n")
	n, _ := strconv.Atoi(number)
	return n
}

// levels returns a scope's folder, and those of safegh's slices around it.
func levels(dir string) (dirs []string) {
	for ; strings.HasPrefix(filepath.Base(dir), unitPrefix); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// sliceCounters are those that may have counted before this run. The first
// two sum all the user's runs, in the top slice, which outlives them.
func sliceCounters(scope string) []counter {
	top := filepath.Join(managerDir(), topSlice)
	all := []counter{killedHere.in(top), fullBelow.in(top)}
	for _, dir := range levels(filepath.Dir(scope)) {
		all = append(all, refusedAtCap.in(dir), outOfMemory.in(dir))
	}
	return all
}

// describeScope returns its folder, its memory cap and the counts so far, a line each. The run
// reads them, since the command may hit a cap before the watcher has looked.
func describeScope(dir string, memory uint64) string {
	lines := []string{dir, size(memory)}
	for _, c := range sliceCounters(dir) {
		lines = append(lines, strconv.Itoa(c.count(readCgroup(c.dir, c.file))))
	}
	return strings.Join(lines, "\n")
}

// watchScope names each cap the first time that it is hit. It returns when the
// command has ended, since whoever reads stderr may be waiting for that to close.
func watchScope(description string, command, stderr int) {
	lines := strings.Split(description, "\n")
	dir, counters := lines[0], sliceCounters(lines[0])
	if len(lines) != 2+len(counters) { // from another version of safegh-run
		return
	}
	for i := range counters {
		counters[i].before, _ = strconv.Atoi(lines[2+i])
	}
	counters = append(counters, refusedHere.in(dir), outOfMemory.in(dir), killedHere.in(dir))
	waits := []unix.PollFd{{Fd: int32(command), Events: unix.POLLIN}}
	for i, c := range counters {
		counters[i].fd, _ = unix.Open(filepath.Join(c.dir, c.file), unix.O_RDONLY, 0) // poll passes over -1
		defer closeAll(counters[i].fd)
		waits = append(waits, unix.PollFd{Fd: int32(counters[i].fd), Events: unix.POLLPRI})
	}
	// The scope may be gone by the time that they are needed.
	tasks, memory := capsOn(dir, "pids.max"), capsOn(dir, "memory.max")

	var saidTasks, saidMemory, wasGone bool
	say := func(format string, limit any) bool {
		_, _ = unix.Write(stderr, fmt.Appendf(nil, "safegh-run: "+format+"\n", limit))
		return true
	}
	anyKilled, anyFull := &counters[0], counters[1]
	for {
		kills := anyKilled.count(reread(anyKilled.fd))
		wasFull := anyFull.count(reread(anyFull.fd)) > anyFull.before
		risen := map[string]string{} // by key, the innermost folder in which it has
		for i, c := range counters {
			text := reread(c.fd)
			if text == "" {
				waits[i+1].Fd = -1 // the file of a cgroup that has ended is always ready
			} else if i >= 2 && c.count(text) > c.before && len(c.dir) > len(risen[c.key]) {
				risen[c.key] = c.dir
			}
		}
		if at := risen[refusedHere.key]; at != "" && !saidTasks {
			limit, _ := fullest(at, tasks)
			saidTasks = say(tasksLine, limit)
		}
		// When a cap ends the command itself, systemd may remove the scope and its counts first.
		// A command that outlives its scope has moved to an inner run's.
		gone := waits[len(counters)].Fd < 0
		if gone && !wasGone && hasEnded(command) {
			// A kill in any run since the scope was last read is taken for this one's.
			if wasFull && kills > anyKilled.before && !saidMemory {
				saidMemory = say(memoryLine, lines[1])
			}
			// The command itself took the last place that the other runs have left.
			if limit, room := fullest(filepath.Dir(dir), tasks); room <= 1 && !saidTasks {
				saidTasks = say(tasksLine, limit)
			}
		}
		anyKilled.before, wasGone = kills, gone
		// A kill alone may be the whole machine's doing, and a full slice may have cost another run its process.
		if at := risen[outOfMemory.key]; at != "" && risen[killedHere.key] != "" && !saidMemory {
			saidMemory = say(memoryLine, size(memory[at]))
		}
		if waits[0].Revents != 0 {
			return
		}
		if _, err := unix.Poll(waits, -1); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func hasEnded(pidfd int) bool {
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(pidfd), Events: unix.POLLIN}}, 0)
	return ready > 0
}

// capsOn returns a limit for each of a scope's levels.
func capsOn(scope, file string) map[string]uint64 {
	caps := map[string]uint64{}
	for _, dir := range levels(scope) {
		if n, ok := readNumber(dir, file); ok {
			caps[dir] = n
		}
	}
	return caps
}

// fullest returns the task cap with the least room left, on a cgroup or around it.
func fullest(from string, caps map[string]uint64) (limit uint64, room int64) {
	room = math.MaxInt64
	for _, dir := range levels(from) {
		used, _ := readNumber(dir, "pids.current")
		if n, ok := caps[dir]; ok && int64(n)-int64(used) < room {
			limit, room = n, int64(n)-int64(used)
		}
	}
	return limit, room
}
