// Package lock takes the locks on safegh's files. None is waited for without a
// bound, since its holder may have been stopped.
package lock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/safegh/safegh/internal/xdg"
)

const (
	retryAfter = 2 * time.Millisecond
	// A holder that is running gives a lock up within this time, as a rule.
	moment = 20 * time.Millisecond
)

// ErrHeld means that the lock was not given up in time.
var ErrHeld = errors.New("another safegh, which may have been stopped, holds the lock")

// Take locks the file at path, waiting for at most patience or until ctx ends. Closing the result unlocks it.
func Take(ctx context.Context, path string, patience time.Duration) (io.Closer, error) {
	file := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDONLY|xdg.PlainFlags))
	// A free lock is taken however little patience there is, and however busy the machine.
	if locked, _ := file.TryLock(); locked {
		return file, nil
	}
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := file.TryLockContext(bounded, retryAfter)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w %s", ErrHeld, path)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// A Waiter takes a lock that one process needs many times, and that is held only briefly.
// Once it has waited in vain it waits just a moment, until it next gets the lock.
// It is safe for concurrent use.
type Waiter struct {
	Patience time.Duration
	gaveUp   atomic.Bool
}

// Take is [Take] with the waiter's patience. It tries for a moment even if ctx
// has ended, so that a command that was interrupted can still store what it did.
func (w *Waiter) Take(ctx context.Context, path string) (io.Closer, error) {
	held, err := Take(context.WithoutCancel(ctx), path, moment)
	if errors.Is(err, ErrHeld) && !w.gaveUp.Load() {
		held, err = Take(ctx, path, w.Patience)
	}
	w.gaveUp.Store(errors.Is(err, ErrHeld))
	return held, err
}
