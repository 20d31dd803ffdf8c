package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/internal/xdg"
)

const blockSize = 256 << 10

func statePath(name string) string { return filepath.Join(xdg.StateDir(), name) }

// Path is that of the file which takes new entries.
func Path() string { return statePath(currentFile) }

// Recent returns up to limit entries, newest first.
func Recent(limit int) ([]Entry, error) { return Find(Filter{Limit: limit}) }

// Find returns the entries that filter picks, newest first. It reads from the end,
// and stops once it has all that it can want. Torn lines are passed over.
func Find(filter Filter) ([]Entry, error) {
	s := search{filter: filter, found: []Entry{}, met: map[string]bool{}}
	s.session, _ = json.Marshal(filter.Session) // a string
	for _, name := range []string{currentFile, olderFile} {
		if s.isDone() {
			break
		}
		err := eachLineBackward(statePath(name), s.take)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return s.found, nil
}

// A search is one reading of the journal.
type search struct {
	filter  Filter
	session []byte // the filter's, as a line spells it
	found   []Entry
	met     map[string]bool // the IDs whose last line has been read
}

func (s *search) isDone() bool {
	hasAllNamed := len(s.filter.IDs) > 0 && len(s.found) == len(s.filter.IDs)
	isFull := s.filter.Limit > 0 && len(s.found) >= s.filter.Limit
	return hasAllNamed || isFull
}

// take reads one line, and reports whether more are wanted.
func (s *search) take(line []byte) bool {
	if s.rulesOut(line) {
		return true
	}
	var e Entry
	if json.Unmarshal(line, &e) != nil || e.ID == "" || s.met[e.ID] {
		return true
	}
	s.met[e.ID] = true
	if s.filter.Picks(&e) {
		s.found = append(s.found, e)
	}
	return !s.isDone()
}

// rulesOut spares most lines their decoding, which is nearly all the cost of a search.
// It goes only by what is the same in every line of an entry.
func (s *search) rulesOut(line []byte) bool {
	if s.filter.Session != "" && !bytes.Contains(line, s.session) {
		return true
	}
	if id, ok := peek(line, `"id":"`); ok {
		isUnwanted := len(s.filter.IDs) > 0 && !slices.Contains(s.filter.IDs, id)
		if isUnwanted || s.met[id] {
			return true
		}
	}
	if s.filter.Since.IsZero() {
		return false
	}
	stamp, _ := peek(line, `"time":"`)
	at, err := time.Parse(time.RFC3339, stamp)
	return err == nil && at.Before(s.filter.Since)
}

// peek returns the string that follows opening, for a field whose value needs no escapes.
func peek(line []byte, opening string) (value string, ok bool) {
	_, rest, _ := bytes.Cut(line, []byte(opening))
	text, _, ok := bytes.Cut(rest, []byte(`"`))
	return string(text), ok
}

// eachLineBackward reuses the memory of each line.
func eachLineBackward(path string, more func(line []byte) bool) error {
	f, err := xdg.OpenPlain(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	buffer := make([]byte, min(blockSize, info.Size()))
	for end := info.Size(); end > 0; {
		start := max(end-blockSize, 0)
		block := buffer[:end-start]
		if _, err := f.ReadAt(block, start); err != nil {
			return err
		}
		lines := bytes.Split(block, []byte("\n"))
		end = start
		// The first line may begin further back, and is read again with the next block.
		// One that fills a block is no entry: a crash can leave megabytes of zeros.
		if start > 0 && len(lines) > 1 {
			end, lines = start+int64(len(lines[0])), lines[1:]
		}
		for _, line := range slices.Backward(lines) {
			if !more(line) {
				return nil
			}
		}
	}
	return nil
}
