// Package guard stores each worktree's mode for unattended runs.
package guard

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// The modes.
const (
	Off     = "off"
	Careful = "careful"
	Freeze  = "freeze"
	Full    = "full"
)

const (
	// DefaultCap is how many tool calls Full allows.
	DefaultCap = 50
	// Checkpoint is the file that an agent may still write at the cap.
	Checkpoint = "STATUS.md"

	version = 1
)

// A Mode is one worktree's. Its paths are free of links.
type Mode struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
	Name    string `json:"mode"`
	Dir     string `json:"dir,omitempty"` // outside which Freeze and Full deny writes
	Cap     int    `json:"cap,omitempty"`
}

// Warns reports whether the mode warns of risky calls.
func (m Mode) Warns() bool { return m.Name == Careful || m.Name == Full }

// Freezes reports whether the mode confines writes to Dir.
func (m Mode) Freezes() bool { return m.Name == Freeze || m.Name == Full }

func (m Mode) String() string {
	switch m.Name {
	case Freeze:
		return "freeze " + m.Dir
	case Full:
		return fmt.Sprintf("full %s --cap %d", m.Dir, m.Cap)
	}
	return m.Name
}

// Loosens reports whether m lets through anything that old stops.
func (m Mode) Loosens(old Mode) bool {
	order := []string{Off, Careful, Freeze, Full}
	weaker := slices.Index(order, m.Name) < slices.Index(order, old.Name)
	wider := old.Freezes() && !Within(m.Dir, old.Dir)
	longer := old.Name == Full && m.Cap > old.Cap
	return weaker || wider || longer
}

// Within reports whether path is dir or lies in it. Both are clean.
func Within(path, dir string) bool {
	return dir != "" && (path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/"))
}

// Root returns the folder whose mode is set from dir: its worktree's top, or dir itself outside any.
func Root(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return cmp.Or(checkout.Root(dir), dir)
}

// InUse reports whether any worktree may have a mode. It is all that the hook asks if none has.
func InUse() bool {
	_, err := os.Stat(xdg.Modes.Dir())
	return err == nil
}

func name(root string) string { return fmt.Sprintf("%x.json", sha256.Sum256([]byte(root))) }

// At returns the mode in force in dir. A linked worktree has its own, wherever
// it lies; a submodule or a plain folder takes that of the folder above.
func At(dir string) (Mode, error) {
	off := Mode{Root: Root(dir), Name: Off}
	for root := off.Root; ; root = filepath.Dir(root) {
		path := filepath.Join(xdg.Modes.Dir(), name(root))
		switch m, err := read(path); {
		case err == nil:
			return m, nil
		case !errors.Is(err, fs.ErrNotExist):
			// Whatever it said, nothing is looser than it by mistake.
			return Mode{Root: root, Name: Full}, fmt.Errorf("the guard mode in %s cannot be read: %w", path, err)
		}
		standsAlone := checkout.Root(root) == root && !checkout.IsSubmodule(root)
		if standsAlone || root == filepath.Dir(root) {
			return off, nil
		}
	}
}

// On is [At] on a disk that may ignore letter case. Modes are kept by path, and a shell keeps a
// folder's name as it was typed, so the stored spelling is tried too. A new mode is set under that one.
func On(disk *realpath.Disk, dir string) (Mode, error) {
	mode, err := At(dir)
	if mode.Name != Off {
		return mode, err
	}
	if stored := disk.Stored(dir); stored != dir {
		return At(stored)
	}
	return mode, err
}

func read(path string) (m Mode, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return m, err
	}
	if err = json.Unmarshal(text, &m); err == nil && m.Version != version {
		err = fmt.Errorf("its format is version %d, and this safegh reads version %d", m.Version, version)
	}
	return m, err
}

// Set stores m, or removes the worktree's mode if m is Off.
func Set(m Mode) error {
	err := store(m)
	if errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("the mode is unchanged: %w. Modes are kept where no command in a sandbox can write, "+
			"so the user sets one in their own terminal", err)
	}
	return err
}

func store(m Mode) error {
	path, err := xdg.Modes.File(name(m.Root))
	if err != nil {
		return err
	}
	if m.Name == Off {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = os.Remove(filepath.Dir(path)) // only the last mode's end empties it
		return nil
	}
	m.Version = version
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o600)
}
