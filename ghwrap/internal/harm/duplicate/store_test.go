package duplicate

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

func done(noun write.Noun, in thread) mark {
	place := owners.Place{Name: repo.FromFullName("github.com", "Acme/widgets"), Number: 7}
	return post{noun: noun, place: place, thread: in, body: "Done."}.mark()
}

func send(t *testing.T, s store, m mark, outcome journal.Outcome) {
	f := newFlight(s, false)
	_, err := f.claim(t.Context(), m, true)
	scenario.Check(t, err)
	f.settle(&gate.Record{Entry: journal.Entry{Outcome: outcome}, Write: &write.Write{API: write.REST}})
}

func expect(t *testing.T, s store, m mark, want ...state) {
	t.Helper()
	earlier, err := newFlight(s, true).claim(t.Context(), m, false)
	scenario.Check(t, err)
	var got []state
	for _, n := range earlier {
		got = append(got, n.State)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the notes are %v, want %v", got, want)
	}
}

func TestANoteLastsAsItsOutcomeSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, confirmed, doubted := store{t.TempDir()}, done(write.Comment, thread{}), done(write.Review, thread{})
		send(t, s, confirmed, journal.Sent)
		send(t, s, doubted, journal.Unknown)
		for _, outcome := range []journal.Outcome{journal.Failed, journal.Refused, journal.Redirected, ""} {
			send(t, s, confirmed, outcome)
		}
		time.Sleep(9 * time.Minute)
		expect(t, s, confirmed, sent)
		time.Sleep(2 * time.Minute)
		expect(t, s, confirmed)
		time.Sleep(23 * time.Hour)
		expect(t, s, doubted, unknown)
		time.Sleep(time.Hour)
		expect(t, s, doubted)
	})
}

func TestAFlightHoldsOnlyItsOwnPost(t *testing.T) {
	s, m := store{t.TempDir()}, done(write.ReviewComment, thread{id: "PRRT_1"})
	first := newFlight(s, false)
	_, err := first.claim(t.Context(), m, true)
	scenario.Check(t, err)
	if _, err := newFlight(s, true).claim(t.Context(), m, true); !errors.Is(err, errInFlight) {
		t.Errorf("a second claim gives %v", err)
	}
	send(t, s, done(write.ReviewComment, thread{id: "PRRT_2"}), journal.Sent)
	first.land()
	expect(t, s, m, unknown)
}

func TestTheFirstFormatIsRead(t *testing.T) {
	page, err := os.ReadFile("testdata/page-v1.json")
	scenario.Check(t, err)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 1, 2, 3, 5, 0, 0, time.UTC)))
		s, comment, reply := store{t.TempDir()}, done(write.Comment, thread{}), done(write.ReviewComment, thread{id: "PRRT_1"})
		for _, m := range []mark{comment, reply} {
			scenario.Check(t, os.WriteFile(s.page(m)+".json", page, 0o600))
		}
		expect(t, s, comment, sent)
		expect(t, s, reply, unknown, unknown)
		expect(t, s, done(write.ReviewComment, thread{id: "PRRT_2"}), unknown)
	})
}

func TestADamagedPageMatchesEveryPost(t *testing.T) {
	s, m := store{t.TempDir()}, done(write.Comment, thread{})
	for _, damage := range []string{"", "null", "{}", "[{}]", `[{"key":"ab","sta`, "\x00\x00"} {
		scenario.Check(t, os.WriteFile(s.page(m)+".json", []byte(damage), 0o600))
		expect(t, s, m, lost)
	}
}

func TestAFullPageKeepsItsDoubts(t *testing.T) {
	notes := []note{{State: unknown}}
	for i := range maxNotes {
		notes = append(notes, note{mark: mark{Key: strconv.Itoa(i)}, State: sent})
	}
	if kept := bounded(notes); len(kept) != maxNotes || kept[0].State != unknown || kept[1].Key != "1" {
		t.Errorf("%d notes are kept, beginning with %v", len(kept), kept[:2])
	}
}

func TestBotCommands(t *testing.T) {
	for text, want := range map[string]bool{
		"/retest": true, "/lgtm\n\n/approve": true, "/test e2e/aws": true, "@dependabot rebase": true, "@bors r+": true,
		"bors try": true, "@Mergifyio backport v1": true, "@coderabbitai full review": true, "!build": true, "recheck": true,
		"": false, "/": false, "Thanks!": false, "@hubert thanks": false, "/usr/bin/widget crashes": false,
		"/retest\nIt failed on a timeout.": false, "![shot](a.png)": false, "// a comment": false,
		"@dependabot opened this, and I have read the whole of the change log since then": false,
	} {
		if isBotCommand(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

// BenchmarkNotingAPost measures all that a usual write pays, on a page that is full.
func BenchmarkNotingAPost(b *testing.B) {
	s, record := store{b.TempDir()}, &gate.Record{Entry: journal.Entry{Outcome: journal.Sent}}
	posts := 0
	noteOne := func() {
		posts++
		f := newFlight(s, false)
		if _, err := f.claim(b.Context(), mark{Key: "00" + hash(strconv.Itoa(posts))}, true); err != nil {
			b.Fatal(err)
		}
		f.settle(record)
	}
	for range maxNotes {
		noteOne()
	}
	for b.Loop() {
		noteOne()
	}
}
