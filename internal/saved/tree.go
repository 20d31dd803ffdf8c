package saved

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// A tree is the working tree that a snapshot was taken of, as it is at present.
type tree struct {
	*snapshot
	dir  string // of the save
	git  git
	root *os.Root

	folderModes map[string]fs.FileMode

	index   map[string]blob
	edited  map[string]bool // the files that may differ from the index
	arrived []map[string]difference
	stashes []stash
	// states holds what the plan does with each file so far.
	states map[string]Item
}

func openTree(ctx context.Context, s *snapshot, dir string) (*tree, error) {
	g := newGit(ctx, s.Root).withoutFilters()
	if top, err := g.run("rev-parse", "--show-toplevel"); err != nil || !sameFolder(top, s.Root) {
		return nil, fmt.Errorf("%s is no longer a git working tree; its saved work is in %s", s.Root, dir)
	}
	modes := map[string]fs.FileMode{}
	for _, f := range s.Folders {
		modes[string(f.Path)] = f.Mode
	}
	root, err := os.OpenRoot(s.Root)
	return &tree{snapshot: s, dir: dir, git: g, root: root, folderModes: modes}, err
}

// sameFolder is false if a link has taken the place of saved.
func sameFolder(top, saved string) bool {
	a, errA := os.Stat(top)
	b, errB := os.Lstat(saved)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (t *tree) plan() (Work, error) {
	if err := t.read(); err != nil {
		return Work{}, err
	}
	work := Work{Root: t.Root, Items: t.items(t.dir)}
	for i := range work.Items {
		item := &work.Items[i]
		if err := t.checkCopy(item.Copy); err != nil {
			item.settle(err)
			continue
		}
		switch item.Kind {
		case Stash:
			if slices.ContainsFunc(t.stashes, func(s stash) bool { return s.Commit == item.stash.Commit }) {
				item.State = Back
			}
		case Staged:
			item.State, item.Reason = t.judgeStaged(item)
		default:
			item.State, item.Reason = t.judgeFile(item)
			t.states[item.Name] = *item
		}
	}
	return work, nil
}

func (t *tree) read() error {
	t.index, t.edited, t.states = map[string]blob{}, map[string]bool{}, map[string]Item{}
	listed, err := t.git.run("ls-files", "--stage", "-v", "-z")
	if err != nil {
		return err
	}
	for _, line := range records(listed) {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // tag, mode, ID, stage
		t.index[name] = newBlob(fields[1], fields[2])
		t.edited[name] = fields[0] != "H" // git status says nothing of a file that is assumed unchanged
		if fields[3] != "0" {
			t.index[name] = blob{Mode: "in conflict"}
		}
	}
	changes, err := t.git.status(nil, false)
	if err != nil {
		return err
	}
	for _, c := range changes {
		t.edited[c.path] = t.edited[c.path] || c.edited
	}
	for _, commit := range t.arrivals() {
		differences, err := t.git.differences(commit, nil)
		if err != nil {
			return err
		}
		t.arrived = append(t.arrived, differences)
	}
	t.stashes, err = t.git.stashes()
	return err
}

// arrivals returns the commits that HEAD moved to under the names that the commands gave. After
// `git fetch && git reset --hard origin/main`, that is not the commit which the hook saw by that name.
func (t *tree) arrivals() (commits []string) {
	const longestLine = 10 * time.Minute
	if len(t.Sources) == 0 {
		return nil
	}
	moves, _ := t.git.run("log", "--walk-reflogs", "-1000", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	for _, source := range t.Sources {
		var earliest string
		for line := range strings.SplitSeq(moves, "\n") {
			var commit string
			var second int64
			_, _ = fmt.Sscanf(line, "%s HEAD@{%d}", &commit, &second) // a line that is not so has no time
			isSoonAfter := second >= t.Time.Unix() && second <= t.Time.Add(longestLine).Unix()
			if isSoonAfter && strings.Contains(line, ": moving ") && strings.HasSuffix(line, " to "+source) {
				earliest = commit
			}
		}
		if earliest != "" {
			commits = append(commits, earliest)
		}
	}
	return commits
}

// left returns what the command may have left at a file's path.
func (t *tree) left(f *file) []blob {
	left := slices.Clone(f.Left)
	for _, differences := range t.arrived {
		if d, differs := differences[string(f.Path)]; differs {
			left = append(left, d.commit)
		} else {
			left = append(left, t.index[string(f.Path)])
		}
	}
	return left
}

const changedSince = "it has changed since"

func (t *tree) judgeStaged(item *Item) (State, string) {
	switch present := t.index[item.Name]; {
	case present == item.file.Staged.Blob:
		return Back, ""
	case t.states[item.Name].State == Skipped, !slices.Contains(t.left(item.file), present):
		return Skipped, changedSince
	}
	return Returns, ""
}

func (t *tree) judgeFile(item *Item) (State, string) {
	present, err := t.look(item.Name)
	if err != nil {
		return Skipped, err.Error()
	}
	item.found = present.info
	isBack := present.info == nil && item.Kind == Deletion
	if present.info != nil && item.Kind == File {
		content, err := os.ReadFile(item.Copy)
		if err != nil {
			return Skipped, err.Error()
		}
		isBack = bytes.Equal(content, present.content) && present.mode() == item.file.Work.Mode
	}
	left := t.left(item.file)
	// Line endings and filters make a file differ from its blob, so git's word that it is unedited counts too.
	indexed, isTracked := t.index[item.Name]
	isAsCheckedOut := isTracked && !t.edited[item.Name] && slices.Contains(left, indexed)
	switch {
	case isBack:
		return Back, ""
	case slices.ContainsFunc(left, present.is), isAsCheckedOut:
		return Returns, ""
	}
	return Skipped, changedSince
}
