package lock_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/lock"
)

// hold takes a lock as another process would, and returns its path and how to give it up.
func hold(t *testing.T) (path string, release func()) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "state.lock")
	held, err := lock.Take(t.Context(), path, 0)
	if err != nil {
		t.Fatal(err)
	}
	release = func() { _ = held.Close() }
	t.Cleanup(release)
	return path, release
}

func TestAWaiterWaitsInVainOnlyOnce(t *testing.T) {
	path, release := hold(t)
	waiter := lock.Waiter{Patience: 10 * time.Millisecond}
	if _, err := waiter.Take(t.Context(), path); !errors.Is(err, lock.ErrHeld) || !strings.Contains(err.Error(), path) {
		t.Fatalf("got %v, want an error that names the lock", err)
	}

	waiter.Patience = time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if _, err := waiter.Take(ctx, path); !errors.Is(err, lock.ErrHeld) || ctx.Err() != nil {
		t.Fatalf("got %v, want it to give up without waiting", err)
	}

	// Once it has had the lock, it is patient again.
	release()
	held, err := waiter.Take(ctx, path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { _ = held.Close() })
	again, err := waiter.Take(ctx, path)
	if err != nil {
		t.Fatal(err)
	}
	_ = again.Close()
}

func TestAnInterruptedWaiterTakesOnlyAFreeLock(t *testing.T) {
	path, release := hold(t)
	waiter := lock.Waiter{Patience: time.Minute}
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if _, err := waiter.Take(ctx, path); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	release()
	held, err := waiter.Take(ctx, path)
	if err != nil {
		t.Fatal(err)
	}
	_ = held.Close()
}
