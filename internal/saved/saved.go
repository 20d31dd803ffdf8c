// Package saved keeps a copy of the uncommitted work that a git command is about to destroy, and brings it back.
//
// The hook describes each command as a [Loss], and calls [Take] and [Draft.Keep]. Undo calls [Plan] and [Restore]
// with the journal's entry. Saving only reads the repository, and runs none of its hooks or filters.
package saved

import (
	"io/fs"
	"time"
)

// The limits of one save. What lies beyond them is left out, and reported.
const (
	maxSize  = 100 << 20
	maxFiles = 10_000
)

// A Loss says what one command would destroy.
type Loss struct {
	Dir string // in which git runs
	// Paths are git's pathspecs. With none, the loss is to the whole working tree.
	Paths []string

	Files     bool // tracked files are overwritten
	Index     bool // what is staged is overwritten
	Untracked bool // files that are neither tracked nor ignored go too
	Deletes   bool // the files are deleted, not overwritten

	// Source names the commit whose files take their place, if one is named.
	Source string
	// SourceOrPath is a word that git takes for Source if it names a commit, and otherwise for a path.
	SourceOrPath string
	// Forced is set if git is told to go ahead where it would refuse: in a switch to SourceOrPath, or in cleaning.
	Forced bool

	// Clean is set for git clean, which works on Dir if there are no Paths.
	Clean *Clean
	// Worktree names one that is removed, as git worktree remove takes it.
	Worktree string
	// Stash is the one that is dropped, such as stash@{0}, or [AllStashes].
	Stash string
}

// AllStashes stands for every stash.
const AllStashes = "*"

// Clean holds the flags of a git clean.
type Clean struct {
	Flags       []string // those that choose files, other than -x and -X
	Ignored     bool     // -x
	OnlyIgnored bool     // -X
}

const formatVersion = 1

// A snapshot is the list of what one save holds. The contents are files beside it.
type snapshot struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Expires time.Time `json:"expires"`
	Root    string    `json:"root"`
	Branch  string    `json:"branch,omitempty"`
	Head    string    `json:"head,omitempty"`
	// Repository is git's folder, from which a removed worktree is added again.
	Repository string `json:"repository,omitempty"`
	// Sources are the commits that the commands named, as they were typed.
	Sources []string `json:"sources,omitempty"`
	Files   []*file  `json:"files,omitempty"`
	Folders []folder `json:"folders,omitempty"`
	Stashes []stash  `json:"stashes,omitempty"` // newest first
	// Sums has the CRC-32 of each copy, by its name.
	Sums map[string]uint32 `json:"sums,omitempty"`
}

// A name is a path from the root. It is stored as bytes, because JSON would mangle one that is not UTF-8.
type name []byte

type file struct {
	Path   name     `json:"path"`
	Work   *working `json:"work,omitempty"`
	Staged *staged  `json:"staged,omitempty"`
	// Left lists what the command may leave at the path. Anything else there is a newer edit.
	Left []blob `json:"left"`
}

// working is a file as it was in the working tree.
type working struct {
	Mode fs.FileMode `json:"mode"`
	Copy string      `json:"copy,omitempty"` // empty if the file had been deleted
}

// staged is a file as it was in the index.
type staged struct {
	Blob blob   `json:"blob"`
	Copy string `json:"copy,omitempty"`
}

// A blob is a version of a file, as git names it. The zero value is a file that is not there.
type blob struct {
	Mode string `json:"mode,omitempty"`
	ID   string `json:"id,omitempty"`
}

// git's modes.
const (
	modeAbsent     = "000000"
	modePlain      = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
)

func newBlob(mode, id string) blob {
	if mode == modeAbsent {
		return blob{}
	}
	return blob{Mode: mode, ID: id}
}

type folder struct {
	Path name        `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

type stash struct {
	Commit  string `json:"commit"`
	Message string `json:"message"`
	Copy    string `json:"copy"` // a pack of the objects that no branch or tag holds
}
