// Package session keeps what the guards remember of one agent session between calls of the hook.
package session

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	lifetime = 7 * 24 * time.Hour
	// patience is how long the lock is waited for. A call may wait twice within the hook's deadline.
	patience = 1500 * time.Millisecond
)

// A State is what is remembered. Losing it only starts the counts again.
type State struct {
	// Guarded is the worktree whose mode the session last met.
	Guarded string `json:"guarded,omitempty"`
	// Calls counts by [event.Event.Channel], since Head was checked out and the user last spoke.
	Calls map[string]int `json:"calls,omitempty"`
	Head  string         `json:"head,omitempty"`

	// Changed holds the paths under a log's rule that tool calls have changed, since Base was checked out at Since.
	Changed []string  `json:"changed,omitempty"`
	Base    string    `json:"base,omitempty"`
	Since   time.Time `json:"since,omitzero"`
}

func name(e event.Event) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(e.Agent+" "+e.Session)))
}

// Read returns the state of e's session.
func Read(e event.Event) (s State) {
	text, _ := os.ReadFile(filepath.Join(xdg.Sessions.Dir(), name(e)))
	_ = json.Unmarshal(text, &s)
	return s
}

// Update changes it, while no other call of the hook can.
func Update(e event.Event, change func(*State)) error {
	path, err := xdg.Sessions.File(name(e))
	if err != nil {
		return err
	}
	held, err := lock.Take(context.Background(), filepath.Dir(path)+".lock", patience)
	if err != nil {
		return err
	}
	defer held.Close()
	if _, err := os.Stat(path); err != nil {
		prune(filepath.Dir(path))
	}
	s := Read(e)
	change(&s)
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o600)
}

// prune forgets the sessions that have long been silent, whenever a new one begins.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
