// Package settings changes files that belong to the user, and takes the changes back.
//
// Edits to the files of a [Plan] happen in memory. [Plan.Changes] shows them and
// [Plan.Apply] writes them. An edit touches only the text that it must, so other
// keys, comments, order, indentation and line endings stay. What was added goes
// into a receipt, by which [File.Undo] tells it from what the user already had.
package settings

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/linediff"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// A Plan is a set of changes with one receipt. The zero value serves to read files.
type Plan struct {
	receipt receipt
	files   []*File

	root, shelf string // see Shelve
	blank       bool   // see Blank
	sharedRoot  string // see NewSharedPlan
}

// A Change is what a plan does to one file.
type Change struct {
	Path   string
	Action string // "create", "update" or "delete"
	Backup string // where the present text is kept, if anywhere
	Diff   string // the lines that go and come, each after - or +
}

// Lock keeps other processes from planning and applying until the result is closed.
func Lock(ctx context.Context) (io.Closer, error) {
	const patience = 10 * time.Second
	path, err := xdg.DataFile("installed.lock")
	if err != nil {
		return nil, err
	}
	return lock.Take(ctx, path, patience)
}

// NewPlan starts a plan that continues the receipt called name.
func NewPlan(name string) (*Plan, error) {
	r, err := loadReceipt(name)
	return &Plan{receipt: r}, err
}

// Blank returns a plan to which every file is absent. It shows what edits add, and is not to be applied.
func Blank() *Plan { return &Plan{blank: true} }

// File returns the file at path as the plan has it so far. It need not exist.
func (p *Plan) File(path string) *File {
	for _, f := range p.files {
		if f.Path == path {
			return f
		}
	}
	f := &File{Path: path}
	if !p.blank {
		f = read(path, p.receipt.Files[path])
	}
	f.backupPath = p.backupPath(path)
	if p.sharedRoot != "" {
		p.confine(f)
	}
	p.files = append(p.files, f)
	return f
}

// Recorded lists the files that earlier runs of the plan changed.
func (p *Plan) Recorded() []string { return slices.Sorted(maps.Keys(p.receipt.Files)) }

// Problems names each file that was to be edited and is left alone, with the cause.
func (p *Plan) Problems() []error {
	var problems []error
	for _, f := range p.files {
		if f.wanted && f.err != nil {
			problems = append(problems, f.Err())
		}
	}
	return problems
}

// Changes lists what Apply would do.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, f := range p.files {
		if f.changed() {
			changes = append(changes, f.change())
		}
	}
	return changes
}

// Apply writes each file in the order of first use, and returns what it did.
// It stops at the first failure.
func (p *Plan) Apply() (done []Change, err error) {
	for _, f := range p.files {
		if f.changed() {
			if err := p.write(f); err != nil {
				return done, fmt.Errorf("%s: %w", f.Path, err)
			}
			done = append(done, f.change())
		}
		if f.undone && f.err == nil {
			if err := p.receipt.forget(f.Path); err != nil {
				return done, err
			}
		}
	}
	return done, nil
}

// Tidy removes the folders of a plan that is wholly undone, once other plans' files have left them too.
func (p *Plan) Tidy() {
	if len(p.receipt.Files) == 0 {
		p.receipt.removeFolders()
		_ = os.Remove(p.shelf) // unless it holds a backup
	}
}

func (p *Plan) write(f *File) error {
	if now := read(f.Path, nil); now.err != nil || now.before != f.before {
		return errors.New("another program changed it meanwhile; the same command can be run again")
	}
	if p.sharedRoot != "" {
		return f.writeShared()
	}
	target := realpath.Of(f.Path)
	// The receipt comes first, so that an interrupted run can still be undone.
	if !f.undone {
		if err := p.receipt.keep(f, missingFolders(filepath.Dir(target))); err != nil {
			return err
		}
	}
	if f.needsBackup() {
		if err := f.backUp(); err != nil {
			return err
		}
	}
	if f.deleted {
		return os.Remove(target)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	err := renameio.WriteFile(target, []byte(f.after()), 0o644, renameio.WithExistingPermissions(),
		renameio.WithTempDir(filepath.Dir(target)))
	if err == nil && f.restored() {
		err = os.Remove(f.backupPath)
	}
	return err
}

func (f *File) change() Change {
	c := Change{Path: f.Path, Action: "update"}
	switch {
	case f.deleted:
		c.Action = "delete"
	case !f.existed:
		c.Action = "create"
	}
	if f.needsBackup() {
		c.Backup = f.backupPath
	}
	c.Diff = linediff.Of(f.before, f.after())
	return c
}

func missingFolders(dir string) []string {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}
