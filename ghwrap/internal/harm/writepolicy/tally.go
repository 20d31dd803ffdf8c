package writepolicy

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	filePrefix   = "write-counts.v1."
	lockPatience = 5 * time.Second
)

// A tally holds the writes of this hour of the clock and of the last, in a file for each.
// Every write is in it, so that an entry also counts those from before it was written, or from another checkout.
type tally struct{ dir string }

// A mark is one line of a tally. One without acts withdraws the write that has its ID.
type mark struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time,omitzero"`
	Acts []act     `json:"acts,omitempty"`
}

func (t tally) fileAt(at time.Time) string {
	return filepath.Join(t.dir, filePrefix+at.UTC().Format("2006-01-02T15")+".jsonl")
}

// lastHour returns the writes of the hour before now, with those in flight. If exclusive
// is set, it first takes a lock. unlock is to be called even after an error.
func (t tally) lastHour(ctx context.Context, now time.Time, exclusive bool) (marks []mark, unlock func(), err error) {
	unlock = func() {}
	if exclusive {
		if err := os.MkdirAll(t.dir, 0o700); err != nil {
			return nil, unlock, err
		}
		held, err := lock.Take(ctx, filepath.Join(t.dir, filePrefix+"lock"), lockPatience)
		if err != nil {
			return nil, unlock, err
		}
		unlock = func() { _ = held.Close() }
	}

	withdrawn := map[string]bool{}
	// The next hour's file is there if the hour turned while this waited for the lock.
	for _, at := range []time.Time{now.Add(-time.Hour), now, now.Add(time.Hour)} {
		read, err := readMarks(t.fileAt(at))
		if err != nil {
			return nil, unlock, err
		}
		for _, m := range read {
			withdrawn[m.ID] = len(m.Acts) == 0
		}
		marks = append(marks, read...)
	}
	isPast := func(m mark) bool { return withdrawn[m.ID] || now.Sub(m.Time) >= time.Hour }
	return slices.DeleteFunc(marks, isPast), unlock, nil
}

// readMarks passes over a line that a full disk has torn.
func readMarks(path string) (marks []mark, err error) {
	f, err := xdg.OpenPlain(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(f)
	for line := range bytes.Lines(text) {
		var m mark
		if json.Unmarshal(line, &m) == nil {
			marks = append(marks, m)
		}
	}
	return marks, err
}

// add counts a write that is about to be sent, and returns how to take that back.
func (t tally) add(acts []act, now time.Time) (withdraw func(), err error) {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return nil, err
	}
	t.dropBefore(now.Add(-time.Hour))
	id, path := rand.Text()[:12], t.fileAt(now)
	withdraw = func() { _ = appendMark(path, mark{ID: id}) } // or else it stays counted, which is the safe side
	return withdraw, appendMark(path, mark{ID: id, Time: now, Acts: acts})
}

// appendMark needs no lock, since it appends in one call. Its line starts with a break, which ends a torn one.
func appendMark(path string, m mark) error {
	line, err := json.Marshal(m)
	if err != nil {
		return err
	}
	f, err := xdg.OpenPlain(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = f.Write(append([]byte{'\n'}, line...))
	return errors.Join(err, f.Close())
}

// dropBefore removes the files of earlier hours. One that stays is only never read.
func (t tally) dropBefore(at time.Time) {
	files, _ := fs.Glob(os.DirFS(t.dir), filePrefix+"*.jsonl")
	for _, name := range files {
		if path := filepath.Join(t.dir, name); path < t.fileAt(at) {
			_ = os.Remove(path)
		}
	}
}
