package contain

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// grace is the time between SIGTERM and SIGKILL. Agents give their last hook about a second.
const grace = 300 * time.Millisecond

// listScopes finds none where safegh-run could make none.
func listScopes() []scope {
	m, err := connect()
	if err != nil {
		return nil
	}
	m.close()
	var scopes []scope
	_ = filepath.WalkDir(filepath.Join(managerDir(), topSlice), func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // a cgroup that has just ended
		}
		name, isScope := strings.CutSuffix(strings.TrimPrefix(entry.Name(), unitPrefix), ".scope")
		if s, ok := parseSession(name); ok && isScope {
			scopes = append(scopes, scope{s, dir, members(dir)})
		}
		return nil
	})
	return scopes
}

// stopScopes gives their processes a moment to end, and then kills them, even if
// ctx has ended. systemd clears away a scope once it is empty. It is not asked to
// do the killing, since it logs each process and a runaway may have kept it busy.
func stopScopes(ctx context.Context, scopes []scope) error {
	scopes = slices.Clone(scopes)
	running := func() bool {
		scopes = slices.DeleteFunc(scopes, func(s scope) bool {
			return !strings.Contains(readCgroup(s.dir, "cgroup.events"), "populated 1")
		})
		return len(scopes) > 0
	}
	for _, s := range scopes {
		s.signal(syscall.SIGTERM)
	}
	for end := time.Now().Add(grace); running() && ctx.Err() == nil && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
	for running() {
		for _, s := range scopes {
			// No fork outruns cgroup.kill, which Linux has had since 5.14.
			if os.WriteFile(filepath.Join(s.dir, "cgroup.kill"), []byte("1"), 0) != nil {
				s.signal(syscall.SIGKILL)
			}
		}
		time.Sleep(10 * time.Millisecond)
		if ctx.Err() != nil && running() {
			return fmt.Errorf("they were sent SIGKILL, and %d of the scopes had not emptied in time", len(scopes))
		}
	}
	return nil
}

func (s scope) signal(signal syscall.Signal) {
	for _, pid := range members(s.dir) {
		_ = syscall.Kill(pid, signal) // what matters is whether the scope empties
	}
}
