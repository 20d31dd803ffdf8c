package record

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/internal/checksum"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

// Each hour's records are the lines of one file, so storing one costs the same however many there are.
const (
	version  = 1
	folder   = "records"
	hourName = "2006-01-02T15.jsonl"

	maxRecord = 4 << 20
	maxHour   = 64 << 20
	maxTotal  = 512 << 20 // past which the oldest hours go
)

// ErrNone says that an entry's record has expired or was never kept.
var ErrNone = errors.New("no record of it is kept")

var storing = lock.Waiter{Patience: 2 * time.Second}

// Put stores r in place of any earlier record with its ID, and drops those older than keep.
// If keep is zero it stores nothing, and drops them all.
func Put(r *Record, keep time.Duration) error {
	if keep <= 0 {
		return Expire(keep)
	}
	r.Version = version
	line, err := json.Marshal(r)
	if err != nil {
		return err
	} else if len(line) > maxRecord {
		return fmt.Errorf("its record is larger than %d MB", maxRecord>>20)
	}
	lockFile, err := xdg.StateFile(folder + ".lock")
	if err != nil {
		return err
	}
	held, err := storing.Take(context.Background(), lockFile)
	if err != nil {
		return err
	}
	defer held.Close()
	if err := xdg.MakePlainFolder(folderPath()); err != nil {
		return err
	}
	return appendRecord(r.Time, checksum.Add(line), keep)
}

// Expire drops the records that are older than keep, and all of them if it is zero.
func Expire(keep time.Duration) error {
	if keep <= 0 {
		return os.RemoveAll(folderPath())
	}
	sweep(time.Now().Add(-keep))
	return nil
}

func folderPath() string { return filepath.Join(xdg.StateDir(), folder) }

func hourPath(at time.Time) string {
	return filepath.Join(folderPath(), at.UTC().Format(hourName))
}

func appendRecord(at time.Time, line []byte, keep time.Duration) error {
	f, err := xdg.OpenPlain(hourPath(at), os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return err
	case info.Size() > maxHour:
		return fmt.Errorf("this hour's records have passed %d MB", maxHour>>20)
	case info.Size() == 0:
		sweep(at.Add(-keep))
	}
	// The line break goes first, so that a line torn by a full disk does not swallow the next.
	if _, err := f.Write(append([]byte{'\n'}, line...)); err != nil {
		return err
	}
	return f.Close()
}

// sweep removes the hours that ended before oldest, and the earliest ones past the limit of size.
func sweep(oldest time.Time) {
	files, _ := os.ReadDir(folderPath()) // what cannot be listed waits for the next sweep
	var total int64
	for _, file := range slices.Backward(files) {
		hour, err := time.Parse(hourName, file.Name())
		if err != nil {
			continue
		}
		if info, err := file.Info(); err == nil {
			total += info.Size()
		}
		if expired := hour.Add(time.Hour).Before(oldest); expired || total > maxTotal {
			_ = os.Remove(hourPath(hour))
		}
	}
}

// Get returns the newest whole record of an entry. One older than keep counts as gone before it is swept.
func Get(e journal.Entry, keep time.Duration) (*Record, error) {
	if time.Since(e.Time) > keep {
		return nil, ErrNone
	}
	f, err := xdg.OpenPlain(hourPath(e.Time), os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	lines, err := io.ReadAll(io.LimitReader(f, maxHour+maxRecord+1))
	if err != nil {
		return nil, err
	}
	return newest(lines, e.ID)
}

func newest(lines []byte, id string) (*Record, error) {
	start := fmt.Appendf(nil, "\n{\"id\":%q,", id)
	failure := ErrNone
	for at := bytes.LastIndex(lines, start); at >= 0; at = bytes.LastIndex(lines[:at], start) {
		line, _, _ := bytes.Cut(lines[at+1:], []byte{'\n'})
		r, err := decode(line, id)
		if err != nil {
			failure = fmt.Errorf("its record is damaged: %w", err)
			continue
		}
		if r.Version > version {
			return nil, errors.New("its record was written by a newer safegh")
		}
		return r, nil
	}
	return nil, failure
}

// decode refuses a garbled line, from which an undo would send a wrong text, or to a wrong place.
func decode(line []byte, id string) (*Record, error) {
	var r Record
	if err := json.Unmarshal(line, &r); err != nil {
		return nil, err
	}
	if r.ID != id || checksum.Fails(line) {
		return nil, errors.New("it is not as it was written")
	}
	return &r, nil
}
