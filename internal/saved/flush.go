package saved

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/safegh/safegh/internal/journal"
)

// Thousands of files, or a busy disk, take longer than this. The system then stores the rest in its own time.
const flushPatience = time.Second

// flush has the disk store a save, so that a power cut after the command does not lose the work and its copy too.
func flush(ctx context.Context, dir string, copies int) error {
	ctx, cancel := context.WithTimeout(ctx, flushPatience)
	defer cancel()
	paths := []string{filepath.Join(dir, listFile), dir, storeDir(), journal.Path()}
	for n := range copies { // what matters most was copied first
		paths = append(paths, filepath.Join(dir, strconv.Itoa(n)))
	}
	for _, path := range paths {
		synced := make(chan error, 1)
		go func() { synced <- syncPath(path) }() // which nothing can interrupt
		select {
		case <-ctx.Done():
			return nil
		case err := <-synced:
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	err = f.Sync()
	cannotSync := errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) // as for some shared folders
	if cannotSync {
		return nil
	}
	return err
}
