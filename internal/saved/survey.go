package saved

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var errTooMany = fmt.Errorf("it is more than %d files and folders", maxFiles)

// A survey lists what the losses to one working tree would destroy. It copies nothing.
type survey struct {
	snapshot
	byPath map[string]*file
	// Both are by path.
	ignored, hasFolder map[string]bool
}

func (s *survey) add(g git, loss Loss) error {
	if loss.Stash != "" {
		if err := s.addStashes(g, loss.Stash); err != nil {
			return err
		}
	}
	if loss.Files || loss.Index {
		if err := s.addChanges(g, loss.settled(g)); err != nil {
			return err
		}
	}
	if loss.Clean != nil {
		return s.addCleaned(g, loss)
	}
	return nil
}

// settled decides what SourceOrPath is, as git would.
func (loss Loss) settled(g git) Loss {
	switch word := loss.SourceOrPath; {
	case word == "":
	case g.resolve(word+"^{tree}") == "":
		loss.Paths = append(slices.Clip(loss.Paths), word)
	case len(loss.Paths) > 0 || loss.Forced:
		loss.Source, loss.Index = word, true
	default: // a switch of branches, which git refuses if it would lose anything
		return Loss{}
	}
	return loss
}

func (s *survey) addChanges(g git, loss Loss) error {
	if !loss.Files && !loss.Index {
		return nil
	}
	g = g.withoutFilters()
	changes, err := g.status(loss.Paths, loss.Untracked)
	if err != nil {
		return err
	}
	incoming, err := s.incoming(g, loss)
	if err != nil {
		return err
	}
	for _, c := range changes {
		left := []blob{c.head, c.index}
		if d, differs := incoming[c.path]; differs {
			left = append(left, d.commit)
		}
		if loss.Deletes {
			left = append(left, blob{})
		}
		// What is staged and not edited since is still in the file, unless that is overwritten too.
		losesStaged := loss.Index && c.staged && (loss.Files || c.edited)
		if losesStaged || (loss.Deletes && loss.Files) {
			s.file(c.path, left).Staged = &staged{Blob: c.index}
		}
		if loss.Files && (c.edited || losesStaged) {
			if err := s.addPath(g, strings.TrimSuffix(c.path, "/"), left); err != nil {
				return err
			}
		}
	}
	if !loss.Files {
		return nil
	}
	return s.addOverwritten(g, incoming)
}

// incoming returns where the loss's source differs from the index.
func (s *survey) incoming(g git, loss Loss) (map[string]difference, error) {
	if loss.Source == "" || loss.Source == "HEAD" {
		return map[string]difference{}, nil
	}
	s.Sources = append(s.Sources, loss.Source)
	// git checkout takes a branch that only origin has.
	for _, revision := range []string{loss.Source, "origin/" + loss.Source} {
		if tree := g.resolve(revision + "^{tree}"); tree != "" {
			return g.differences(tree, loss.Paths)
		}
	}
	return map[string]difference{}, nil
}

// addOverwritten adds the untracked files that stand where a commit has files of its own.
func (s *survey) addOverwritten(g git, incoming map[string]difference) error {
	for _, name := range slices.Sorted(maps.Keys(incoming)) {
		d := incoming[name]
		if _, err := os.Lstat(filepath.Join(s.Root, name)); err != nil || d.index != (blob{}) {
			continue
		}
		if err := s.addPath(g, name, []blob{d.commit}); err != nil {
			return err
		}
	}
	return nil
}

// addCleaned asks git clean what it would remove. Ignored files come last, since they matter least.
func (s *survey) addCleaned(g git, loss Loss) error {
	if !loss.Forced {
		if required, _ := g.run("config", "--type=bool", "clean.requireForce"); required != "false" {
			return nil
		}
	}
	if !loss.Clean.OnlyIgnored {
		if err := s.addListed(g, loss); err != nil {
			return err
		}
	}
	known := len(s.Files)
	var err error
	switch {
	case loss.Clean.OnlyIgnored:
		err = s.addListed(g, loss, "-X")
	case loss.Clean.Ignored:
		err = s.addListed(g, loss, "-x")
	}
	for _, f := range s.Files[known:] {
		s.ignored[string(f.Path)] = true
	}
	return err
}

func (s *survey) addListed(g git, loss Loss, flags ...string) error {
	prefix, err := g.run("rev-parse", "--show-prefix")
	if err != nil {
		return err
	}
	out, err := g.run(slices.Concat([]string{"clean", "-n"}, loss.Clean.Flags, flags, []string{"--"}, loss.Paths)...)
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(out, "\n") {
		listed, removes := strings.CutPrefix(line, "Would remove ")
		if !removes {
			continue
		}
		if unquoted, err := strconv.Unquote(listed); err == nil && listed[0] == '"' {
			listed = unquoted
		}
		if err := s.addPath(g, path.Join(prefix, listed), []blob{{}}); err != nil {
			return err
		}
	}
	return nil
}

// addPath adds what is at a path in the working tree: a file, nothing, or a folder with all that it holds.
func (s *survey) addPath(g git, top string, left []blob) error {
	return filepath.WalkDir(filepath.Join(s.Root, top), func(full string, entry fs.DirEntry, err error) error {
		if len(s.Files)+len(s.Folders) >= maxFiles {
			return errTooMany
		}
		at, _ := filepath.Rel(s.Root, full)
		switch {
		case at == top && (entry == nil || !entry.IsDir()):
			s.addFolder(path.Dir(at))
			s.file(at, left).Work = &working{}
		case err != nil:
			return err
		case entry.IsDir():
			s.addFolder(at)
		default:
			s.file(at, []blob{{}}).Work = &working{}
		}
		return g.ctx.Err()
	})
}

// addFolder notes the mode of a folder and of those above it, since git removes the folders that it empties.
func (s *survey) addFolder(at string) {
	if at == "." || s.hasFolder[at] {
		return
	}
	s.hasFolder[at] = true
	s.addFolder(path.Dir(at))
	if info, err := os.Lstat(filepath.Join(s.Root, at)); err == nil && info.IsDir() {
		s.Folders = append(s.Folders, folder{Path: name(at), Mode: info.Mode().Perm()})
	}
}

func (s *survey) file(at string, left []blob) *file {
	f := s.byPath[at]
	if f == nil {
		f = &file{Path: name(at)}
		s.byPath[at], s.Files = f, append(s.Files, f)
	}
	for _, b := range left {
		if !slices.Contains(f.Left, b) {
			f.Left = append(f.Left, b)
		}
	}
	return f
}

func (s *survey) addStashes(g git, which string) error {
	all, err := g.stashes()
	var chosen string
	if which != AllStashes {
		chosen = g.resolve(which)
	}
	for _, one := range all {
		isDropped := which == AllStashes || one.Commit == chosen
		if isDropped && !slices.Contains(s.Stashes, one) {
			s.Stashes = append(s.Stashes, one)
		}
	}
	return err
}

// findWorktree returns the linked worktree that git would take a word for: the end of its path, or a path to it.
func findWorktree(g git, word string) (string, error) {
	out, err := g.run("worktree", "list", "--porcelain")
	spelled := word
	if !filepath.IsAbs(word) {
		spelled = filepath.Join(g.dir, word)
	}
	named, _ := filepath.EvalSymlinks(spelled)
	var exact string
	var byEnd []string
	for line := range strings.SplitSeq(out, "\n") {
		root, isRoot := strings.CutPrefix(line, "worktree ")
		if isRoot && root == named {
			exact = root
		}
		if isRoot && strings.HasSuffix(root, "/"+word) {
			byEnd = append(byEnd, root)
		}
	}
	if len(byEnd) != 1 {
		return exact, err
	}
	return byEnd[0], err
}
