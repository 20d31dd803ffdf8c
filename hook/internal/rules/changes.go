package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/realpath"
)

// A change is the writing or removing of a path, which may hold patterns and unknown parts.
type change struct {
	path    string
	removes bool        // the path and all below it, by deleting or moving
	edit    *event.Edit // if a file tool makes it
	patched bool        // by apply_patch, which is a file tool even when a shell calls it
	text    string      // as much as is known of what a redirection writes
	whole   bool        // text is all that the file will hold

	actual string // the path as the system would find it
	area   area   // both
}

func (c *call) findChanges() []change {
	var changes []change
	add := func(spelled string, ch change) {
		ch.path = filepath.Clean(spelled)
		if ch.removes { // removing a link leaves what it points at alone
			ch.actual = c.paths.entry(spelled)
		} else {
			ch.actual = c.paths.target(spelled)
		}
		ch.area = newArea(ch.path, ch.actual)
		changes = append(changes, ch)
	}
	for i, edit := range c.Call.Edits {
		// A tool may or may not clean a path before it opens it.
		for _, path := range slices.Compact([]string{edit.Path, cmp.Or(edit.Spelled, edit.Path)}) {
			add(path, change{removes: edit.Delete, edit: &c.Call.Edits[i]})
		}
	}
	for _, file := range c.Written {
		add(file.Spelled, change{text: file.Content().Text, whole: file.Content().Known()})
	}
	for _, cmd := range c.local {
		written, removed := programs.FilesChanged(cmd)
		for i, name := range slices.Concat(written, removed) {
			if name != "" && !isStream(name) {
				add(cmd.Spelled(name), change{removes: i >= len(written), patched: cmd.Name == "apply_patch"})
			}
		}
	}
	return changes
}

func isStream(name string) bool {
	const devices = "- /dev/null /dev/zero /dev/stdout /dev/stderr /dev/tty"
	return wordlist.OneOf(name, devices) || strings.HasPrefix(name, "/dev/fd/")
}

// texts returns the file before and after the change, or the parts of it that are known.
func (ch change) texts() (before, after string, known bool) {
	if ch.edit == nil && !ch.removes && !ch.whole {
		return "", "", false
	}
	switch before = realpath.Text(ch.path); {
	case ch.removes:
		return before, "", true
	case ch.edit == nil:
		return before, ch.text, true
	case ch.edit.Whole:
		return before, ch.edit.New, true
	case ch.edit.Old != "" && strings.Contains(before, ch.edit.Old):
		return before, strings.ReplaceAll(before, ch.edit.Old, ch.edit.New), true
	}
	return ch.edit.Old, ch.edit.New, true
}
