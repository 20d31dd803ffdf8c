package review

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/safegh/safegh/review/internal/cited"
)

// madeFolders are those that tools make, and that git seldom holds.
var madeFolders = []string{
	".cache", ".git", ".next", ".venv", "__pycache__", "_build", "_site", "bin", "build", "coverage", "dist",
	"node_modules", "out", "site-packages", "target", "tmp", "vendor", "venv",
}

func (f *factCheck) judgePath(ctx context.Context, c cited.Citation, answer found) ruling {
	switch {
	case answer.Type != "":
		return verified("exists at " + short(f.revision(c)))
	case cited.IsHash(c.At):
		return incorrect("does not exist at " + short(c.At))
	case c.At != "":
		return unresolved("not at " + c.At + ", which may be only the start of a branch's name")
	}
	return f.judgeMissingPath(ctx, c.Key)
}

// judgeMissingPath judges a path that is not at the head as it is written. It may be
// given in part, or be one that the pull request removes, or be no path at all.
func (f *factCheck) judgeMissingPath(ctx context.Context, written string) ruling {
	name := strings.TrimSuffix(written, "/")
	files, err := f.files()
	if err != nil {
		return unresolved(err.Error())
	}
	for _, file := range files {
		if standsFor(name, file.GetFilename()) || standsFor(name, file.GetPreviousFilename()) {
			return verified(fmt.Sprintf("the pull request has %s %s", file.GetStatus(), file.GetFilename()))
		}
	}
	for _, entry := range f.tree().Entries {
		if standsFor(name, entry.GetPath()) {
			return verified(fmt.Sprintf("%s exists at %s", entry.GetPath(), short(f.head)))
		}
	}
	near := surroundingsOf(name, f.tree())
	isFolder := name != written
	if !cited.IsFile(name) && !isFolder && !near.hasFolder {
		return ruling{} // such as a package or a media type
	}

	missing := "does not exist at " + short(f.head)
	elsewhere, err := findAll(ctx, f.Client, f.ref.Repo, objectLookUp, []string{f.base + ":" + name, "refs/heads/" + name})
	if f.heed(err) != nil {
		return unresolved(missing + ", and the base branch cannot be read: " + err.Error())
	}
	onBase, isBranch := elsewhere[0].Type != "", elsewhere[1].Type != ""
	switch {
	case onBase:
		return verified("exists on the base branch, and not at " + short(f.head))
	case isBranch:
		return ruling{}
	case near.inSubmodule:
		return unresolved("it is inside a submodule")
	case f.tree().GetTruncated() && !near.hasFolder:
		return unresolved(missing + ", and the whole tree cannot be searched for a longer path")
	case near.mayBeMade(written), near.mayBeForeign(name):
		return unresolved(missing + ", and may be made by a build or belong elsewhere")
	}
	return incorrect(missing)
}

// standsFor reports whether name is a way to write the path whole.
func standsFor(name, whole string) bool {
	if endsIn(whole, name) {
		return true
	}
	if cited.IsFile(name) || !strings.Contains(name, "/") {
		return false
	}
	asImport := endsIn(strings.TrimSuffix(whole, path.Ext(whole)), name) // which leaves out the extension
	ext := path.Ext(name)
	asSymbol := isSymbol(ext) && endsIn(whole, strings.TrimSuffix(name, ext))
	return asImport || asSymbol
}

// surroundings are what the repository has that is like a missing path.
type surroundings struct{ hasFolder, hasExtension, inSubmodule bool }

func surroundingsOf(name string, tree *github.Tree) surroundings {
	var near surroundings
	for _, entry := range tree.Entries {
		whole := entry.GetPath()
		if whole == path.Dir(name) {
			near.hasFolder = true
		}
		if strings.HasSuffix(whole, path.Ext(name)) {
			near.hasExtension = true
		}
		if entry.GetType() == "commit" && strings.HasPrefix(name, whole+"/") {
			near.inSubmodule = true
		}
	}
	return near
}

// mayBeMade reports whether a build or a developer may make the path, and git ignore it.
func (near surroundings) mayBeMade(written string) bool {
	folders := strings.Split(path.Dir(written), "/")
	inMadeFolder := slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(madeFolders, folder) })
	return (inMadeFolder && !near.hasFolder) || strings.Contains(written, ".local.")
}

// mayBeForeign reports whether a file is unlike the repository's own.
func (near surroundings) mayBeForeign(name string) bool {
	if !cited.IsFile(name) || near.hasFolder {
		return false
	}
	mayBeSystemHeader := path.Ext(name) == ".h"
	isBareDataFile := !strings.Contains(name, "/") && !cited.IsSource(name)
	return !near.hasExtension || mayBeSystemHeader || isBareDataFile
}

func endsIn(whole, last string) bool {
	rest, ok := strings.CutSuffix(whole, last)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

// isSymbol reports whether an extension is rather a name, as in internal/login.Site.
func isSymbol(ext string) bool { return ext != strings.ToLower(ext) }
