package saved

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/realpath"
)

// patience bounds the git commands of one plan or one restoring.
const patience = 5 * time.Minute

// A State says what undo does, or did, with an item.
type State int

// The states.
const (
	Returns State = iota // it would come back; from [Restore], it came back
	Back                 // it is as it was saved already
	Skipped              // it is left alone, for the item's Reason
)

// A Kind is what an item is.
type Kind string

// The kinds.
const (
	File     Kind = "file"
	Deletion Kind = "deletion of" // a tracked file that had been deleted
	Staged   Kind = "staged version of"
	Stash    Kind = "stash"
	Worktree Kind = "worktree"
)

// An Item is one piece of saved work. Its texts are the user's, and are not yet fit for a terminal.
type Item struct {
	Kind   Kind
	Name   string // a path from the root, a stash's message, or a worktree's folder
	State  State
	Reason string // why it is skipped
	Copy   string // the path of the saved content of a file, to compare by hand

	file  *file
	stash stash
	found fs.FileInfo // what was at the path when the plan was made
}

// String names the item: "file src/main.go".
func (i Item) String() string { return string(i.Kind) + " " + i.Name }

// Work is what one journal entry saved.
type Work struct {
	Root  string // of the working tree
	Items []Item
}

// Plan says what [Restore] would do, and changes nothing. It returns [ErrNone] if the work is not kept.
func Plan(e journal.Entry) (Work, error) {
	s, dir, err := load(e)
	if err != nil {
		return Work{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if s.wasRemoved() {
		return Work{Root: s.Root, Items: append([]Item{{Kind: Worktree, Name: s.Root}}, s.items(dir)...)}, nil
	}
	t, err := openTree(ctx, s, dir)
	if err != nil {
		return Work{}, err
	}
	defer t.root.Close()
	return t.plan()
}

func (s *snapshot) wasRemoved() bool { return s.Repository != "" && !realpath.Exists(s.Root) }

// items lists the work in the order in which it comes back. Deletions are first, since they make room.
func (s *snapshot) items(dir string) []Item {
	var deletions, files, index, stashes []Item
	for _, f := range s.Files {
		switch {
		case f.Work == nil:
		case f.Work.Copy == "":
			deletions = append(deletions, Item{Kind: Deletion, Name: string(f.Path), file: f})
		default:
			files = append(files, Item{Kind: File, Name: string(f.Path), Copy: filepath.Join(dir, f.Work.Copy), file: f})
		}
		if f.Staged == nil {
			continue
		}
		item := Item{Kind: Staged, Name: string(f.Path), file: f}
		if f.Staged.Copy != "" {
			item.Copy = filepath.Join(dir, f.Staged.Copy)
		}
		index = append(index, item)
	}
	for _, one := range slices.Backward(s.Stashes) {
		stashes = append(stashes, Item{Kind: Stash, Name: one.Message, stash: one})
	}
	return slices.Concat(deletions, files, index, stashes)
}
