package xdg

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// A Trusted is a folder whose files steer the hook or the installer. It belongs in the data folder.
// Version 1 of the layout has it in the state folder, where it is used until [Separate] has run.
type Trusted string

// The trusted folders.
const (
	Modes    Trusted = "guard"
	Sessions Trusted = "sessions"
	Receipts Trusted = "installed"
)

// separatedFile, in the data folder, says that nothing in the state folder is trusted.
const separatedFile = "separated"

// Dir returns the folder's path. It need not exist.
func (t Trusted) Dir() string {
	if exists(t.inData()) || !exists(t.inState()) || Separated() {
		return t.inData()
	}
	return t.inState()
}

// File returns the path of a file in the folder, creating the folder.
func (t Trusted) File(name string) (string, error) {
	dir := t.Dir()
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o700)
}

func (t Trusted) inData() string  { return filepath.Join(DataDir(), string(t)) }
func (t Trusted) inState() string { return filepath.Join(StateDir(), string(t)) }

// exists says yes when it cannot tell, so that a folder that cannot be read is not passed over.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// Separated reports whether [Separate] has run.
func Separated() bool { return exists(filepath.Join(DataDir(), separatedFile)) }

// Separate moves the trusted folders to the data folder, once. From then on, what appears under their
// names in the state folder is ignored, and so a sandbox can be allowed to write there.
func Separate() error {
	marker, err := DataFile(separatedFile)
	if err != nil || Separated() {
		return err
	}
	for _, t := range []Trusted{Modes, Sessions, Receipts} {
		if t.Dir() == t.inData() {
			continue
		}
		if err := move(t.inState(), t.inData()); err != nil {
			return err
		}
	}
	if StateDir() != DataDir() {
		_ = os.RemoveAll(filepath.Join(StateDir(), "bin")) // the gh link, which is made again when it is needed
	}
	return os.WriteFile(marker, nil, 0o600)
}

// move copies a folder's plain files, perhaps to another disk. The new folder appears whole or not at all.
func move(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(to), ".moving-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		text, err := os.ReadFile(filepath.Join(from, entry.Name()))
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(filepath.Join(draft, entry.Name()), text, 0o600); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, to); err != nil {
		return err
	}
	return os.RemoveAll(from)
}
