// Package turn keeps commands that run at once, or one just after another, from posting a text twice.
//
// GitHub has no idempotency key, so a writer reads what is there and posts what is missing. That
// is right only if no other write falls between the two. A writer therefore takes its turn on a
// subject, such as a thread, and each write is noted on disk before it is sent. The notes tell the
// next writer whether its own reading is out of date, so the usual write needs no second reading.
package turn

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	// Patience is how long a turn is waited for.
	Patience = 30 * time.Second
	// Lateness is how long a write may take to land after its outcome was found to be unknown.
	Lateness = 15 * time.Second

	lifetime = 24 * time.Hour // of a note
)

// A Turn is the sole right to write to one subject.
type Turn struct {
	held    io.Closer
	path    string
	subject string // as a hash
	// shownBy has, for each write, the time from which a reading is sure to show it if it
	// lands at all. A key is the hash of the subject, followed by that of the text.
	shownBy map[string]time.Time
}

// Take waits for the turn on subject. The notes are in folder.
func Take(ctx context.Context, folder, subject string) (*Turn, error) {
	if err := xdg.MakePlainFolder(folder); err != nil {
		return nil, err
	}
	t := &Turn{subject: hash(subject), shownBy: map[string]time.Time{}}
	// A lock's file cannot safely be removed, so all subjects share 256 of them.
	shared := filepath.Join(folder, t.subject[:2])
	t.path = shared + ".json"
	var err error
	if t.held, err = lock.Take(ctx, shared+".lock", Patience); err != nil {
		return nil, err
	}
	if err := t.read(); err != nil {
		t.End()
		return nil, err
	}
	return t, nil
}

// End gives the turn up.
func (t *Turn) End() { _ = t.held.Close() }

// WrittenSince reports whether a reading of the subject that began at readAt may lack a write.
func (t *Turn) WrittenSince(readAt time.Time) bool {
	for key, shownBy := range t.shownBy {
		// Notes that could not be read may have been of any subject.
		mayBeOurs := key == lostNotes || strings.HasPrefix(key, t.subject)
		if mayBeOurs && !shownBy.Before(readAt) {
			return true
		}
	}
	return false
}

// ShownBy returns the time from which a reading is sure to show the earlier writes of these texts.
func (t *Turn) ShownBy(texts []string) time.Time {
	if len(texts) == 0 {
		return time.Time{}
	}
	latest := t.shownBy[lostNotes]
	for _, text := range texts {
		if shownBy := t.shownBy[t.key(text)]; shownBy.After(latest) {
			latest = shownBy
		}
	}
	return latest
}

// Note records that a write of these texts will have shown by the given time, if it ever does.
func (t *Turn) Note(texts []string, shownBy time.Time) error {
	for _, text := range texts {
		t.shownBy[t.key(text)] = shownBy
	}
	encoded, err := json.Marshal(t.shownBy)
	if err != nil {
		return err
	}
	return renameio.WriteFile(t.path, encoded, 0o600)
}

// lostNotes is the key that stands for all the notes of a damaged file.
const lostNotes = "lost"

func (t *Turn) read() error {
	f, err := xdg.OpenPlain(t.path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	encoded, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	if json.Unmarshal(encoded, &t.shownBy) != nil || t.shownBy == nil {
		t.shownBy = map[string]time.Time{lostNotes: time.Now().Add(Lateness)}
	}
	maps.DeleteFunc(t.shownBy, func(_ string, shownBy time.Time) bool { return time.Since(shownBy) > lifetime })
	return nil
}

func (t *Turn) key(text string) string { return t.subject + hash(text) }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
