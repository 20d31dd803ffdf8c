package agents

import (
	"os"
	"path/filepath"
	"time"

	"github.com/safegh/safegh/internal/xdg"
)

// DoctorSession is the session of doctor's test event, which is no real call.
const DoctorSession = "safegh-doctor"

const calledPrefix = "called-"

// NoteCall records that agent has just called the hook. A failure only leaves
// doctor with an older time.
func NoteCall(agent string) {
	now := time.Now()
	if os.Chtimes(filepath.Join(xdg.DataDir(), calledPrefix+agent), now, now) == nil {
		return
	}
	if path, err := xdg.DataFile(calledPrefix + agent); err == nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
}

// LastCall returns when agent last called the hook, if it ever did.
func LastCall(agent string) (time.Time, bool) {
	for _, dir := range []string{xdg.DataDir(), xdg.StateDir()} { // version 1 of the layout has it in the second
		if info, err := os.Lstat(filepath.Join(dir, calledPrefix+agent)); err == nil {
			return info.ModTime(), true
		}
	}
	return time.Time{}, false
}
