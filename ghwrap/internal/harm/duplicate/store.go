package duplicate

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	// A page holds the notes whose keys start with the same byte. Past this many it drops the oldest.
	maxNotes    = 256
	maxPageSize = 1 << 20
	// A write that has been in flight for this long has been answered or given up.
	longestFlight = 2 * time.Minute
)

var paging = lock.Waiter{Patience: 5 * time.Second}

// A note says that a post was sent.
type note struct {
	mark
	State state     `json:"state"`
	At    time.Time `json:"at"`
	// ShownBy is the time from which GitHub is sure to show the post, if it lands at all.
	ShownBy time.Time `json:"shownBy,omitzero"`
	// Flight names the lock that its sender holds until it has settled the note.
	Flight string `json:"flight,omitempty"`
}

// A state says what is known of a post.
type state string

const (
	flying  state = "flying"
	sent    state = "sent"
	unknown state = "unknown"
	lost    state = "lost" // stands for all the notes of a damaged page
)

// lifetime is how long the note counts.
func (n note) lifetime() time.Duration {
	if n.State == sent {
		return window
	}
	return doubtWindow
}

func (n note) concerns(m mark) bool { return n.State == lost || n.mayEqual(m) }

// A store is a folder of 256 pages of notes, and of the locks of the writes that are in flight.
type store struct{ folder string }

func (s store) page(m mark) string { return filepath.Join(s.folder, m.Key[:2]) }

func (s store) flightLock(flight string) string {
	return filepath.Join(s.folder, "flight-"+filepath.Base(flight)+".lock")
}

// takeOff takes a flight's lock. The system gives it up if the process is killed, and not if it is stopped.
func (s store) takeOff(ctx context.Context, flight string) (land func(), _ error) {
	if err := xdg.MakePlainFolder(s.folder); err != nil {
		return nil, err
	}
	held, err := lock.Take(ctx, s.flightLock(flight), 0)
	if err != nil {
		return nil, err
	}
	return func() {
		_ = os.Remove(s.flightLock(flight)) // no other flight has this name
		_ = held.Close()
	}, nil
}

// isInAir reports whether a flight's sender may still be alive.
func (s store) isInAir(ctx context.Context, flight string) bool {
	if _, err := os.Lstat(s.flightLock(flight)); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	held, err := lock.Take(ctx, s.flightLock(flight), 0)
	if err == nil {
		_ = held.Close()
	}
	return err != nil
}

// read returns the notes of a mark's page that still count, oldest first, and the flights that it found ended.
func (s store) read(ctx context.Context, m mark) (notes []note, ended []string, _ error) {
	f, err := xdg.OpenPlain(s.page(m)+".json", os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	encoded, err := io.ReadAll(io.LimitReader(f, maxPageSize))
	if err != nil {
		return nil, nil, err
	}
	now := time.Now()
	if json.Unmarshal(encoded, &notes) != nil || notes == nil || slices.ContainsFunc(notes, isDamaged) {
		return []note{{State: lost, At: now, ShownBy: now.Add(lateness)}}, nil, nil
	}
	for i, n := range notes {
		if n.State == flying && !s.isInAir(ctx, n.Flight) {
			ended = append(ended, n.Flight)
			flown := min(now.Sub(n.At), longestFlight)
			notes[i] = note{mark: n.mark, State: unknown, At: n.At, ShownBy: n.At.Add(flown + lateness)}
		}
	}
	hasExpired := func(n note) bool { return n.State != flying && now.Sub(n.At) > n.lifetime() }
	return slices.DeleteFunc(notes, hasExpired), ended, nil
}

func isDamaged(n note) bool {
	isOfPost := n.Key != "" && slices.Contains([]state{flying, sent, unknown}, n.State)
	return n.At.IsZero() || (n.State != lost && !isOfPost)
}

// update replaces the notes of a mark's page with what change returns. Nobody else changes them meanwhile.
func (s store) update(ctx context.Context, m mark, change func([]note) []note) error {
	held, err := paging.Take(ctx, s.page(m)+".lock")
	if err != nil {
		return err
	}
	defer held.Close()
	notes, ended, err := s.read(ctx, m)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(bounded(change(notes)))
	if err != nil {
		return err
	}
	for _, flight := range ended {
		_ = os.Remove(s.flightLock(flight))
	}
	return renameio.WriteFile(s.page(m)+".json", encoded, 0o600, renameio.WithTempDir(s.folder))
}

// bounded drops the oldest notes that a page has no room for, and those of confirmed posts first.
func bounded(notes []note) []note {
	kept := append([]note{}, notes...) // never null, which reads as damage
	for len(kept) > maxNotes {
		oldest := max(0, slices.IndexFunc(kept, func(n note) bool { return n.State == sent }))
		kept = slices.Delete(kept, oldest, oldest+1)
	}
	return kept
}
