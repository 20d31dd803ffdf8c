package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	version       = 1
	folder        = "inbox.v1"
	itemSuffix    = ".json"
	requestSuffix = ".request"
	maxFileSize   = 4 * MaxBodySize
	lockPatience  = 5 * time.Second
)

func dir() string { return filepath.Join(xdg.StateDir(), folder) }

// An ID is typed and a key is read from a file, so neither may lead out of the folder.
func itemPath(id string) string     { return filepath.Join(dir(), filepath.Base(id+itemSuffix)) }
func requestPath(key string) string { return filepath.Join(dir(), filepath.Base(key+requestSuffix)) }

func takeLock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(dir(), 0o700); err != nil {
		return nil, err
	}
	held, err := lock.Take(ctx, dir()+".lock", lockPatience)
	if err != nil {
		return nil, err
	}
	return func() { _ = held.Close() }, nil
}

func readJSON(path string, into any) error {
	f, err := xdg.OpenPlain(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer f.Close()
	return json.NewDecoder(io.LimitReader(f, maxFileSize)).Decode(into)
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o600, renameio.WithTempDir(dir()), renameio.WithStaticPermissions(0o600))
}

// readItem takes an item that has expired for one that does not exist.
func readItem(id string, now time.Time) (it Item, err error) {
	if err := readJSON(itemPath(id), &it); err != nil {
		return Item{}, fmt.Errorf("the item %s cannot be read: %w", id, err)
	}
	if it.ID != id || !now.Before(it.Expires) {
		return Item{}, os.ErrNotExist
	}
	if it.Status == Sending && now.Sub(it.Answered) > sendingLimit {
		it.Status, it.Detail = Unknown, "safegh ended before GitHub answered"
	}
	return it, nil
}

// readAll returns the items that have not expired, oldest first. A damaged file hides no other.
func readAll(now time.Time) ([]Item, error) {
	items := []Item{}
	files, err := os.ReadDir(dir())
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return items, fmt.Errorf("the inbox cannot be read: %w", err)
	}
	for _, file := range files {
		id, isItem := strings.CutSuffix(file.Name(), itemSuffix)
		if !isItem {
			continue
		}
		if it, err := readItem(id, now); err == nil {
			items = append(items, it)
		}
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return items, nil
}

// Sweep removes the files of what has expired.
func Sweep(ctx context.Context, now time.Time) error {
	if _, err := os.Lstat(dir()); err != nil {
		return nil //nolint:nilerr // there is nothing to remove
	}
	unlock, err := takeLock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	items, err := readAll(now)
	if err == nil {
		sweep(items)
	}
	return err
}

// sweep removes every file but those of the open items and the newest answers. It needs the lock.
func sweep(items []Item) {
	kept, answered := map[string]bool{}, 0
	for _, it := range slices.Backward(items) {
		if it.Open() {
			kept[itemPath(it.ID)], kept[requestPath(it.Key)] = true, true
			continue
		}
		answered++
		kept[itemPath(it.ID)] = answered <= maxAnswered
	}
	// Through a link, the files would be somebody else's.
	if !xdg.IsPlainFolder(dir()) {
		return
	}
	files, _ := os.ReadDir(dir()) // what is not removed is not read either
	for _, file := range files {
		if path := filepath.Join(dir(), file.Name()); !kept[path] {
			_ = os.Remove(path)
		}
	}
}
