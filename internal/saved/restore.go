package saved

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

// unfinished is the name under which a file is written. It is always the same, so that a rerun clears it away.
const unfinished = ".safegh-restoring"

// Restore brings back what an entry saved, and returns what became of each item. It overwrites no newer edit, and
// writes no file outside the working tree. Run again, it finishes the rest. It returns [ErrNone] as [Plan] does.
func Restore(e journal.Entry) (Work, error) {
	s, dir, err := load(e)
	if err != nil {
		return Work{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lockFile, err := xdg.StateFile("saved.lock")
	if err != nil {
		return Work{}, err
	}
	held, err := lock.Take(ctx, lockFile, time.Minute)
	if err != nil {
		return Work{}, err
	}
	defer held.Close()

	var added []Item
	if s.wasRemoved() {
		if err := s.addWorktree(ctx); err != nil {
			return Work{}, fmt.Errorf("the worktree %s cannot be added again: %w", s.Root, err)
		}
		added = []Item{{Kind: Worktree, Name: s.Root}}
	}
	t, err := openTree(ctx, s, dir)
	if err != nil {
		return Work{}, err
	}
	defer t.root.Close()
	work, err := t.plan()
	if err != nil {
		return Work{}, err
	}
	t.carryOut(work)
	work.Items = append(added, work.Items...)
	return work, nil
}

// addWorktree checks out the commit that the worktree had: on its branch, if that is still there and free.
func (s *snapshot) addWorktree(ctx context.Context) error {
	g := newGit(ctx, s.Repository)
	if s.Branch != "" && g.resolve("refs/heads/"+s.Branch) == s.Head {
		if _, err := g.run("worktree", "add", "--quiet", "--", s.Root, s.Branch); err == nil {
			return nil
		}
	}
	_, err := g.run("worktree", "add", "--quiet", "--detach", "--", s.Root, s.Head)
	return err
}

// carryOut brings back each item that returns. One that fails is skipped, with the error as its reason.
func (t *tree) carryOut(work Work) {
	var toStage []*Item
	for i := range work.Items {
		item := &work.Items[i]
		switch {
		case item.State != Returns:
		case item.Kind == Staged:
			toStage = append(toStage, item)
		case item.Kind == Stash:
			item.settle(t.putStash(item.stash))
		default:
			item.settle(t.putFile(item))
		}
	}
	t.putFolders()
	err := t.stage(toStage)
	for _, item := range toStage {
		item.settle(err)
	}
}

func (i *Item) settle(err error) {
	if err != nil {
		i.State, i.Reason = Skipped, err.Error()
	}
}

// putFolders makes the saved folders that are still missing, which are those that held no file.
func (t *tree) putFolders() {
	for _, f := range t.Folders {
		if _, err := t.hasFolders(string(f.Path)); err == nil {
			_ = t.makeFolder(string(f.Path)) // it held no work
		}
	}
}

// makeFolder makes a folder and those above it, each with the mode that it had.
func (t *tree) makeFolder(dir string) error {
	if _, err := t.root.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolder(path.Dir(dir)); err != nil {
		return err
	}
	return t.root.Mkdir(dir, cmp.Or(t.folderModes[dir], fs.ModePerm)|0o700)
}

func (t *tree) putFile(item *Item) error {
	if item.Kind == Deletion {
		if err := t.checkUntouched(item); err != nil {
			return err
		}
		return t.root.Remove(item.Name)
	}
	dir := path.Dir(item.Name)
	if err := t.makeFolder(dir); err != nil {
		return err
	}
	draft := path.Join(dir, unfinished)
	_ = t.root.Remove(draft)
	defer t.root.Remove(draft) //nolint:errcheck // it is gone if all went well
	if err := t.write(draft, item); err != nil {
		return err
	}
	if err := t.checkUntouched(item); err != nil {
		return err
	}
	return t.root.Rename(draft, item.Name)
}

func (t *tree) write(name string, item *Item) error {
	content, err := os.ReadFile(item.Copy)
	if err != nil {
		return err
	}
	mode := item.file.Work.Mode
	if mode&fs.ModeSymlink != 0 {
		return t.root.Symlink(string(content), name)
	}
	if err := t.root.WriteFile(name, content, 0o600); err != nil {
		return err
	}
	return t.root.Chmod(name, mode)
}

// checkUntouched fails if the file was edited after the plan looked at it.
func (t *tree) checkUntouched(item *Item) error {
	present, err := t.root.Lstat(item.Name)
	if errors.Is(err, fs.ErrNotExist) && item.found == nil {
		return nil
	}
	if err != nil || item.found == nil || !present.ModTime().Equal(item.found.ModTime()) {
		return errors.New(changedSince)
	}
	return nil
}

// stage puts the items' contents among git's objects, and then all of them in the index at once.
func (t *tree) stage(items []*Item) error {
	if len(items) == 0 {
		return nil
	}
	var copies, entries strings.Builder
	for _, item := range items {
		b := item.file.Staged.Blob
		if b == (blob{}) { // mode 0 removes the entry, whatever the ID
			b = blob{Mode: "0", ID: t.index[item.Name].ID}
		} else {
			copies.WriteString(item.Copy + "\n")
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", b.Mode, b.ID, item.Name)
	}
	_, err := t.git.feed(strings.NewReader(copies.String()), "hash-object", "-w", "--no-filters", "--stdin-paths")
	if err == nil {
		_, err = t.git.feed(strings.NewReader(entries.String()), "update-index", "-z", "--index-info")
	}
	return err
}

func (t *tree) putStash(s stash) error {
	pack, err := os.Open(filepath.Join(t.dir, s.Copy))
	if err != nil {
		return err
	}
	defer pack.Close()
	if _, err := t.git.feed(pack, "unpack-objects", "-q"); err != nil {
		return err
	}
	if _, err := t.git.ownObjects(s.Commit); err != nil {
		return fmt.Errorf("the commit that it was made on is gone: %w", err)
	}
	_, err = t.git.run("stash", "store", "--message="+s.Message, s.Commit)
	return err
}
