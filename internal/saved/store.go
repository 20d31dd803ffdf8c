package saved

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/checksum"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	// Past either limit, the oldest saves go.
	maxStoreSize = 1 << 30
	maxSaves     = 1_000

	listFile    = "list.json"
	sizeFile    = "size"
	draftPrefix = ".draft-"
	draftLife   = time.Hour // after which its hook has surely been killed
)

// ErrNone means that an entry has no saved work: it never had any, or that has expired.
var ErrNone = errors.New("the saved work is no longer kept")

// storeDir is in the data folder, because a save says which files to write, and a sandbox can write the state folder.
func storeDir() string { return filepath.Join(xdg.DataDir(), "saved") }

func load(e journal.Entry) (s *snapshot, dir string, err error) {
	isName := filepath.IsLocal(e.ID) && filepath.Base(e.ID) == e.ID
	if e.Outcome != journal.Saved || !isName {
		return nil, "", ErrNone
	}
	dir = filepath.Join(storeDir(), e.ID)
	text, err := os.ReadFile(filepath.Join(dir, listFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", ErrNone
	}
	s = &snapshot{}
	if err == nil {
		err = json.Unmarshal(text, s)
	}
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("the saved work in %s cannot be read: %w", dir, err)
	case checksum.Fails(text) || slices.Contains(s.Files, nil):
		return nil, "", fmt.Errorf("the list of the saved work in %s is damaged", dir)
	case s.Version != formatVersion:
		return nil, "", fmt.Errorf("the work in %s was saved by another version of safegh", dir)
	case time.Now().After(s.Expires):
		return nil, "", ErrNone
	}
	return s, dir, nil
}

// checkCopy fails if the copy at path is not as it was saved.
func (s *snapshot) checkCopy(path string) error {
	sum, isKnown := s.Sums[filepath.Base(path)]
	if !isKnown {
		return nil
	}
	content, err := os.ReadFile(path)
	if err == nil && crc32.ChecksumIEEE(content) != sum {
		return fmt.Errorf("its copy, %s, is damaged", path)
	}
	return err
}

// Prune removes the saves that are older than keep, and the oldest of those that the store has no room for.
// What cannot be removed is tried again next time.
func Prune(ctx context.Context, keep time.Duration) {
	entries, _ := os.ReadDir(storeDir())
	var saves []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil:
		case !strings.HasPrefix(entry.Name(), draftPrefix):
			saves = append(saves, info)
		case time.Since(info.ModTime()) > draftLife:
			_ = os.RemoveAll(filepath.Join(storeDir(), entry.Name()))
		}
	}
	slices.SortFunc(saves, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range saves {
		if ctx.Err() != nil {
			return
		}
		dir := filepath.Join(storeDir(), info.Name())
		total += sizeOf(dir)
		hasRoom := i < maxSaves && total <= maxStoreSize
		if !hasRoom || time.Since(info.ModTime()) >= keep {
			_ = os.RemoveAll(dir)
		}
	}
}

// sizeOf takes a size that no save can have for damage, which must not push the older saves out.
func sizeOf(dir string) (size int64) {
	const largest = 2 * maxSize // with its list
	text, _ := os.ReadFile(filepath.Join(dir, sizeFile))
	_, _ = fmt.Sscan(string(text), &size)
	if size > largest {
		return 0
	}
	return size
}
