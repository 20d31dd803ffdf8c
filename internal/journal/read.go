package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/internal/xdg"
)

const blockSize = 64 << 10

func statePath(name string) string { return filepath.Join(xdg.StateDir(), name) }

// Recent returns up to limit entries, newest first. It reads from the end,
// so the journal's size does not matter. Torn lines are passed over.
func Recent(limit int) ([]Entry, error) {
	entries := []Entry{}
	listed := map[string]bool{}
	for _, name := range []string{currentFile, olderFile} {
		if len(entries) >= limit {
			break
		}
		err := eachLineBackward(statePath(name), func(line []byte) bool {
			var e Entry
			if json.Unmarshal(line, &e) == nil && e.ID != "" && !listed[e.ID] {
				listed[e.ID] = true
				entries = append(entries, e)
			}
			return len(entries) < limit
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return entries, nil
}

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
	var partial []byte
	for end := info.Size(); end > 0; end -= blockSize {
		start := max(end-blockSize, 0)
		block := make([]byte, end-start)
		if _, err := f.ReadAt(block, start); err != nil {
			return err
		}
		lines := bytes.Split(append(block, partial...), []byte("\n"))
		if start > 0 {
			partial, lines = lines[0], lines[1:]
			if len(partial) > blockSize { // no entry is so long, and a crash can leave megabytes of zeros
				partial = nil
			}
		}
		for _, line := range slices.Backward(lines) {
			if !more(line) {
				return nil
			}
		}
	}
	return nil
}
