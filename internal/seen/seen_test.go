package seen_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/seen"
	"github.com/safegh/safegh/internal/xdg"
)

func TestSeenForADay(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	start := time.Now()
	ids := make([]string, 100_000)
	for i := range ids {
		ids[i] = fmt.Sprint("ID_", i)
	}
	if err := seen.Add("github.com", ids, start); err != nil {
		t.Fatal(err)
	}
	if err := seen.Add("github.com", ids[:1], start.Add(2*time.Hour)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		host       string
		after      time.Duration
		ask, wants []string
	}{
		{"github.com", 23 * time.Hour, append(ids, "other"), []string{"other"}},
		{"github.com", 25 * time.Hour, ids[:2], ids[1:2]},
		{"ghes.corp", 0, ids[:1], ids[:1]},
	} {
		if got, err := seen.Missing(c.host, c.ask, start.Add(c.after)); err != nil || !slices.Equal(got, c.wants) {
			t.Errorf("on %s after %s, %d are missing (%v), want %v", c.host, c.after, len(got), err, c.wants)
		}
	}
}

func TestIDsAreStoredWhileAnotherProcessHoldsTheLock(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	path, err := xdg.StateFile("seen-ids.v1.lock")
	if err != nil {
		t.Fatal(err)
	}
	held, err := lock.Take(t.Context(), path, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	ids := []string{"first page", "second page"}
	for _, id := range ids {
		if err := seen.Add("github.com", []string{id}, time.Now()); err != nil {
			t.Fatal(err)
		}
	}
	if missing, err := seen.Missing("github.com", ids, time.Now()); err != nil || missing != nil {
		t.Errorf("%q are missing (%v)", missing, err)
	}
}
