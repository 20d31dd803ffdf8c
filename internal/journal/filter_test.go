package journal

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/repo"
)

func TestFind(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	at := func(hour int) time.Time { return time.Date(2026, 1, 2, hour, 0, 0, 0, time.UTC) }
	one, odd := Origin{Session: "s1"}, Origin{Session: `<s"é>`}
	for _, e := range []Entry{
		{ID: "A", Time: at(1), Outcome: Unknown, Origin: one, Kinds: kinds.Comment, Target: "acme/widgets#7"},
		{ID: "B", Time: at(5), Outcome: Unknown, Origin: Origin{Session: "s10"}, Kinds: kinds.Edit | kinds.Label, Target: "a/b, acme/widgets-2#1"},
		{ID: "A", Time: at(1), Outcome: Sent, Origin: one, Kinds: kinds.Comment, Target: "acme/widgets#7"},
		{ID: "C", Time: at(6), Outcome: Refused, Origin: odd, Target: "git add acme/widgets", Detail: "s1"},
		{ID: "D", Time: at(7), Outcome: Sent, Origin: one, Target: "acme", URL: "https://ghe.example/acme/widgets"},
	} {
		add(t, &e)
	}
	f, err := os.OpenFile(statePath(currentFile), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.WriteString(`{"version":1,"id":"B","time":"2026-01-02T05:00:00Z","outcome":"sent","act`); err != nil {
		t.Fatal(err)
	}

	for name, c := range map[string]struct {
		filter Filter
		want   string
	}{
		"all":                    {want: "DCAB"},
		"a session, in full":     {filter: Filter{Session: "s1"}, want: "DA"},
		"a session with escapes": {filter: Filter{Session: odd.Session}, want: "C"},
		"the limit counts finds": {filter: Filter{Kinds: kinds.All, Limit: 1}, want: "A"},
		"past a late answer":     {filter: Filter{Since: at(5)}, want: "DCB"},
		"the last outcome":       {filter: Filter{Outcomes: []Outcome{Unknown}}, want: "B"},
		"either kind":            {filter: Filter{Kinds: kinds.Label | kinds.Merge}, want: "B"},
		"IDs":                    {filter: Filter{IDs: []string{"A", "C", "Z"}}, want: "CA"},
		"a repository":           {filter: Filter{Repo: repo.Name{Owner: "ACME", Repo: "widgets"}}, want: "DA"},
		"on one host":            {filter: Filter{Repo: repo.Name{Host: "github.com", Owner: "acme", Repo: "widgets"}}, want: "A"},
		"an owner":               {filter: Filter{Repo: repo.Name{Owner: "acme"}}, want: "DAB"},
		"all at once":            {filter: Filter{Session: "s1", Since: at(2), Outcomes: []Outcome{Sent}}, want: "D"},
	} {
		entries, err := Find(c.filter)
		got := ""
		for _, e := range entries {
			got += e.ID
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, c.want)
		}
	}
}

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 1, 31, 9, 0, 0, 0, time.FixedZone("", 2*60*60))
	for text, want := range map[string]string{
		"8h":                   "2026-01-30 23:00:00",
		" 2D ":                 "2026-01-29 07:00:00",
		"1h30m":                "2026-01-31 05:30:00",
		"2026-01-30":           "2026-01-29 22:00:00",
		"2026-01-30 18:00":     "2026-01-30 16:00:00",
		"2026-01-30 18:00:05":  "2026-01-30 16:00:05",
		"2026-01-30T18:00:00Z": "2026-01-30 18:00:00",
	} {
		if got, err := ParseSince(text, now); err != nil || got.UTC().Format(time.DateTime) != want {
			t.Errorf("%q: got %s, %v, want %s", text, got.UTC(), err, want)
		}
	}
	for _, text := range []string{"", "8", "-2h", "0d", "NaNd", "1e30d", "2026-02-30", "soon"} {
		if _, err := ParseSince(text, now); err == nil || !strings.Contains(err.Error(), "8h") {
			t.Errorf("%q: got %v, want an error with an example", text, err)
		}
	}
}
