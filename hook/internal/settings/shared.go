package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/realpath"
)

// NewSharedPlan starts a plan for files that every user reads. It writes nothing outside the folder root.
// It keeps no receipt, since whoever takes the changes back may be another person, on another machine.
func NewSharedPlan(root string) *Plan { return &Plan{sharedRoot: realpath.Of(root)} }

// confine leaves a file of a shared plan alone if a link takes it out of the root.
func (p *Plan) confine(f *File) {
	for _, path := range []string{filepath.Dir(f.Path), f.Path} {
		if name, err := filepath.Rel(p.sharedRoot, realpath.Of(path)); err != nil || !filepath.IsLocal(name) {
			f.err = errors.New("a link on the way to it leads out of " + p.sharedRoot)
		}
	}
}

// KeepNoBackup is for a file that safegh has changed before, and of which no receipt tells.
func (f *File) KeepNoBackup() { f.noBackup = true }

// PreferBackup plans the backup's text for the file, if only safegh's own edits set the two apart.
// replay makes those edits again, on a copy of the backup.
func (f *File) PreferBackup(replay func(backup *File)) {
	backup := read(f.backupPath, nil)
	if !backup.existed || backup.err != nil || f.err != nil {
		return
	}
	original := backup.text
	backup.Path = f.Path // whose ending names the format
	replay(backup)
	if backup.err == nil && backup.after() == f.after() {
		f.text, f.deleted = original, false
	}
}

// DropIfEmpty removes the list or object at path if it holds nothing.
func (f *File) DropIfEmpty(path Path) { f.takeBack(addition{Kind: container, Path: path}) }

// Delete removes the file.
func (f *File) Delete() { f.text, f.deleted = "", true }

// writeShared makes new files and folders readable by all, whatever the umask.
// A file that was there keeps its mode and its owner, since it may hold secrets.
func (f *File) writeShared() error {
	target := realpath.Of(f.Path)
	if f.deleted {
		return os.Remove(target)
	}
	for _, dir := range missingFolders(filepath.Dir(target)) {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		if err := os.Chmod(dir, 0o755); err != nil {
			return err
		}
	}
	if f.needsBackup() {
		if err := f.backUp(); err != nil {
			return err
		}
	}
	if err := replaceShared(target, f.after()); err != nil {
		return err
	}
	if backup := read(f.backupPath, nil); backup.existed && backup.before == f.after() {
		return os.Remove(f.backupPath)
	}
	return nil
}

func replaceShared(path, text string) error {
	pending, err := renameio.NewPendingFile(path, renameio.WithStaticPermissions(0o644),
		renameio.WithExistingPermissions(), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if info, err := os.Stat(path); err == nil {
		owner := info.Sys().(*syscall.Stat_t)
		if err := pending.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := pending.WriteString(text); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
