// Package lock takes the locks on safegh's files. None is waited for without a
// bound, since its holder may have been stopped.
package lock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gofrs/flock"
)

const retryAfter = 2 * time.Millisecond

// ErrHeld means that the lock was not given up in time.
var ErrHeld = errors.New("another safegh, which may have been stopped, holds the lock")

// Take locks the file at path, waiting for at most patience or until ctx ends. Closing the result unlocks it.
func Take(ctx context.Context, path string, patience time.Duration) (io.Closer, error) {
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	file := flock.New(path)
	_, err := file.TryLockContext(bounded, retryAfter)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w %s", ErrHeld, path)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}
