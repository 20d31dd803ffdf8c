package record

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/xdg"
)

const month = 30 * 24 * time.Hour

var now = time.Now().UTC().Truncate(time.Millisecond)

func put(t *testing.T, id string, at time.Time, text string) *Record {
	t.Helper()
	r := &Record{ID: id, Time: at, Texts: []Text{{Field: "body", After: text}}}
	if err := Put(r, month); err != nil {
		t.Fatal(err)
	}
	return r
}

func expect(t *testing.T, want *Record) {
	t.Helper()
	if got, err := Get(journal.Entry{ID: want.ID, Time: want.Time}, month); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func expectNone(t *testing.T, r *Record) {
	t.Helper()
	if got, err := Get(journal.Entry{ID: r.ID, Time: r.Time}, 2*month); !errors.Is(err, ErrNone) {
		t.Errorf("got %+v (%v), want none", got, err)
	}
}

func TestTheLastWholeRecordCounts(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	put(t, "A", now, "first")
	replaced := put(t, "A", now, "second")
	f, err := os.OpenFile(hourPath(now), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.WriteString("\n" + `{"id":"A","version":1,"te`); err != nil {
		t.Fatal(err)
	}
	disguised := put(t, "B", now, "\n"+`{"id":"A","version":1}`)
	expect(t, replaced)
	expect(t, disguised)
	if info, _ := f.Stat(); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestRecordsExpire(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	old := put(t, "A", now.Add(-month-2*time.Hour), "old")
	kept := put(t, "B", now.Add(-month+time.Hour), "kept")
	last := put(t, "C", now, "new")
	expectNone(t, old)
	expect(t, kept)
	if _, err := Get(journal.Entry{ID: kept.ID, Time: kept.Time}, time.Hour); !errors.Is(err, ErrNone) {
		t.Errorf("under a shorter keep, a record that is not yet swept gives %v", err)
	}

	unkept := &Record{ID: "D", Time: now}
	if err := Put(unkept, 0); err != nil {
		t.Fatal(err)
	}
	expectNone(t, unkept)
	expectNone(t, last)
}

func TestSizeIsBounded(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	if err := Put(&Record{ID: "A", Time: now, Impossible: []string{strings.Repeat("x", maxRecord)}}, month); err == nil {
		t.Error("a record past the limit was stored")
	}
	early := put(t, "B", now.Add(-3*time.Hour), "early")
	if err := os.Truncate(hourPath(early.Time), maxTotal+1); err != nil { // which takes no room
		t.Fatal(err)
	}
	if err := Put(early, month); err == nil {
		t.Error("a full hour took another record")
	}
	expect(t, put(t, "C", now, "new"))
	expectNone(t, early)
}

func TestALinkIsNotFollowed(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	path, _ := xdg.StateFile(folder)
	elsewhere := t.TempDir()
	if err := os.Symlink(elsewhere, path); err != nil {
		t.Fatal(err)
	}
	err := Put(&Record{ID: "A", Time: now}, month)
	if written, _ := filepath.Glob(elsewhere + "/*"); err == nil || len(written) > 0 {
		t.Errorf("got %v, and the files %q", err, written)
	}
}
