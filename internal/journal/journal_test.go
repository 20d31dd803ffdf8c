package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/lock"
)

func recent(t *testing.T, limit int) []Entry {
	t.Helper()
	entries, err := Recent(limit)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func add(t *testing.T, e *Entry) {
	t.Helper()
	if err := Append(e); err != nil {
		t.Error(err)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var writers sync.WaitGroup
	for w := range 12 {
		writers.Go(func() {
			for i := range 50 {
				e := Entry{Outcome: Unknown, Action: fmt.Sprint(w, i), Detail: strings.Repeat("x", 300)}
				add(t, &e)
				e.Outcome = Sent
				add(t, &e)
			}
		})
	}
	writers.Wait()
	sent := map[string]bool{}
	for _, e := range recent(t, 10_000) {
		if sent[e.Action] || e.Outcome != Sent {
			t.Fatalf("%+v was not replaced", e)
		}
		sent[e.Action] = true
	}
	if len(sent) != 600 {
		t.Errorf("%d entries, want 600", len(sent))
	}
}

// The first line is in the stored format, which must always be read.
func TestTornLineAndRotation(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	add(t, &Entry{})
	const stored = `{"version":1,"id":"A","time":"2026-01-02T03:04:05Z","outcome":"sent","action":"first",` +
		`"target":"a/b#1","rule":"","url":"https://github.com/a/b","detail":""}`
	f, err := os.Create(statePath(currentFile))
	if err != nil {
		t.Fatal(err)
	}
	_, firstErr := f.WriteString(stored + "\n")
	_, tornErr := f.WriteAt([]byte("\n"+stored[:40]), maxSize-800) // with zeros between them
	if err := errors.Join(firstErr, tornErr, f.Close()); err != nil {
		t.Fatal(err)
	}
	for i := range 4 {
		add(t, &Entry{Action: fmt.Sprint(i), Detail: "ghp_" + strings.Repeat("a1", 18) + strings.Repeat(" x", 400)})
	}
	if info, err := os.Stat(statePath(currentFile)); err != nil || info.Size() > 4000 {
		t.Errorf("the journal was not rotated: %v", err)
	}
	got := ""
	for _, e := range recent(t, 5) {
		got += e.Action + " " + strings.TrimRight(e.Detail, " x…") + e.URL + ";"
	}
	if want := "3 [masked];2 [masked];1 [masked];0 [masked];first https://github.com/a/b;"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHeldJournalIsReadButNotWritten(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	add(t, &Entry{Action: "before"})
	held, err := lock.Take(t.Context(), statePath(currentFile+".lock"), 0)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := AppendWithin(ctx, &Entry{Action: "during"}); !errors.Is(err, lock.ErrHeld) {
		t.Errorf("got %v, want the cause", err)
	}
	if got := recent(t, 5); len(got) != 1 {
		t.Errorf("got %+v, want the first entry alone", got)
	}

	_ = held.Close()
	if err := AppendWithin(ctx, &Entry{Action: "after the deadline", Writes: 10}); err != nil {
		t.Fatal(err)
	}
	if got := recent(t, 1)[0]; got.Writes != 10 {
		t.Errorf("got %+v, want an entry of 10 writes", got)
	}
}
