package writepolicy

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/checksum"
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

// lock is held to change a tally. unlock is to be called even after an error.
func (t tally) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return func() {}, err
	}
	held, err := lock.Take(ctx, filepath.Join(t.dir, filePrefix+"lock"), lockPatience)
	if err != nil {
		return func() {}, err
	}
	return func() { _ = held.Close() }, nil
}

// lastHour returns the writes of the hour before now, with those in flight.
func (t tally) lastHour(now time.Time) (marks []mark, err error) {
	withdrawn := map[string]bool{}
	// The next hour's file is there if the hour turned while this waited for the lock.
	for _, at := range []time.Time{now.Add(-time.Hour), now, now.Add(time.Hour)} {
		read, err := readMarks(t.fileAt(at))
		if err != nil {
			return nil, err
		}
		for _, m := range read {
			withdrawn[m.ID] = len(m.Acts) == 0
		}
		marks = append(marks, read...)
	}
	isPast := func(m mark) bool { return withdrawn[m.ID] || now.Sub(m.Time) >= time.Hour }
	return slices.DeleteFunc(marks, isPast), nil
}

// readMarks fails for a damaged file, since nothing says how many writes that held.
func readMarks(path string) (marks []mark, err error) {
	f, err := xdg.OpenPlain(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	damaged := fmt.Errorf("%s is damaged; it counts for two hours at most, or until the user removes it", path)
	for line := range bytes.SplitSeq(bytes.TrimSpace(text), []byte{'\n'}) { // an empty file has one line
		var m mark
		if json.Unmarshal(line, &m) != nil || checksum.Fails(line) {
			return nil, damaged
		}
		marks = append(marks, m)
	}
	return marks, nil
}

// add counts a write that is about to be sent, and returns how to take that back.
// It needs the lock, which withdraw takes itself.
func (t tally) add(acts []act, now time.Time) (withdraw func(), err error) {
	t.dropBefore(now.Add(-time.Hour))
	id, path := rand.Text()[:12], t.fileAt(now)
	withdraw = func() { // if it fails, the write stays counted, which is the safe side
		unlock, err := t.lock(context.Background())
		defer unlock()
		if err == nil {
			_ = appendMark(path, mark{ID: id})
		}
	}
	return withdraw, appendMark(path, mark{ID: id, Time: now, Acts: acts})
}

// appendMark adds a whole line or nothing, so that neither a full disk nor a kill leaves what looks like damage.
func appendMark(path string, m mark) error {
	object, err := json.Marshal(m)
	if err != nil {
		return err
	}
	line := append([]byte{'\n'}, checksum.Add(object)...)
	f, err := xdg.OpenPlain(path, os.O_WRONLY|os.O_APPEND)
	if errors.Is(err, fs.ErrNotExist) {
		return renameio.WriteFile(path, line, 0o600, renameio.WithTempDir(filepath.Dir(path)))
	} else if err != nil {
		return err
	}
	defer f.Close()
	before, err := f.Stat()
	if err != nil {
		return err
	}
	if before.Size() == 0 {
		return fmt.Errorf("%s has been emptied", path) // and stays so, to show it
	}
	if _, err := f.Write(line); err != nil {
		return errors.Join(err, f.Truncate(before.Size()))
	}
	return f.Close()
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
