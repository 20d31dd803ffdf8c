package rules

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/realpath"
)

// A resolver finds paths as the system would, whether or not they exist yet.
// It remembers folders, since one command can name thousands of files.
//
// The guards compare paths only through it, because letter case matters on some file systems and not on others.
type resolver struct {
	*realpath.Disk
	folders map[string]folder
}

func newResolver(disk *realpath.Disk) resolver {
	return resolver{Disk: disk, folders: map[string]folder{}}
}

// entry resolves all but the last name: it is what removing path would remove.
func (r resolver) entry(path string) string {
	dir, name := filepath.Split(path)
	return filepath.Join(r.folder(dir).path, name)
}

// A folder is one without links.
type folder struct {
	path    string
	missing bool // so nothing in it is a link
}

// folder resolves dir from the folder above, so that each is looked at once.
func (r resolver) folder(dir string) folder {
	const longestPath = 4096
	f, known := r.folders[dir]
	if known {
		return f
	}
	if path := strings.TrimRight(dir, "/"); filepath.IsAbs(path) && len(path) < longestPath {
		f.path, f.missing = r.follow(path)
	} else {
		f.path = realpath.Of(dir)
	}
	r.folders[dir] = f
	return f
}

// target is what writing to path would write.
func (r resolver) target(path string) string {
	path, _ = r.follow(path)
	return path
}

func (r resolver) follow(path string) (resolved string, missing bool) {
	dir, name := filepath.Split(path)
	above := r.folder(dir)
	path = filepath.Join(above.path, name)
	if above.missing && name != ".." {
		return path, true
	}
	_, err := os.Readlink(path)
	if err == nil {
		return realpath.Of(path), false
	}
	return path, errors.Is(err, os.ErrNotExist)
}

// An area is a file or folder, in each of its spellings. A spelling is a list of names, from the root down.
type area [][]string

func newArea(paths ...string) (a area) {
	for _, path := range slices.Compact(paths) {
		if filepath.IsAbs(path) {
			a = append(a, strings.FieldsFunc(path, func(r rune) bool { return r == '/' }))
		}
	}
	return a
}

func (c *call) area(path string) area { return newArea(path, c.paths.target(path)) }

// within reports whether path is dir or lies in it. Both are clean.
func (r resolver) within(path, dir string) bool { return guard.Within(r.Respell(path, dir), dir) }

// endsIn reports whether the last names of path are those of tail.
func (r resolver) endsIn(path, tail string) bool {
	start := len(path) - len(tail)
	return start > 0 && path[start-1] == '/' && r.Same(path, path[:start]+tail)
}

// touches reports whether a change is to target, to something in it, or removes a folder above it.
func (r resolver) touches(ch change, target area) bool {
	for _, path := range ch.area {
		for _, target := range target {
			if within, above := r.relate(path, target); within || (above && ch.removes) {
				return true
			}
		}
	}
	return false
}

// relate reports whether pattern names target or something in it, or a folder above it.
// A path that ends in [shell.Anything] stands for its whole folder.
func (r resolver) relate(pattern, target []string) (within, above bool) {
	for i, part := range pattern[:min(len(pattern), len(target))] {
		if part == shell.Anything {
			return false, i == len(pattern)-1
		}
		if part == target[i] {
			continue
		}
		mayMatch := strings.EqualFold(part, target[i]) || isPattern(part) // which spares most names the rest
		if !mayMatch || !r.matches("/"+strings.Join(target[:i], "/"), part, target[i]) {
			return false, false
		}
	}
	return len(pattern) >= len(target), len(pattern) < len(target)
}

// matches reports whether a name or a pattern stands for the entry of dir that has this name.
func (r resolver) matches(dir, pattern, name string) bool {
	if r.SameName(dir, pattern, name) || shellMatches(pattern, name) {
		return true
	}
	return isPattern(pattern) && shellMatches(strings.ToLower(pattern), strings.ToLower(name)) && r.IgnoresCase(dir)
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// shellMatches is the shell's matching of one name, where no wildcard stands for a leading dot.
func shellMatches(pattern, name string) bool {
	matched, _ := filepath.Match(pattern, name) // what is no pattern matches nothing else
	return matched && (name[0] != '.' || pattern[0] == '.')
}

// covers reports whether a path or pattern from the policy names path, or a folder above it.
func (r resolver) covers(pattern, path string) bool {
	match := func(pattern, path string) bool {
		return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path)
	}
	if r.within(path, pattern) || match(pattern, path) {
		return true
	}
	return match(strings.ToLower(pattern), strings.ToLower(path)) && r.IgnoresCase(filepath.Dir(path))
}

// matching returns what a pattern names on disk. A name such as [id] stands for itself if it is there.
func matching(pattern string) []string {
	if realpath.Exists(pattern) {
		return []string{pattern}
	}
	paths, _ := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow()) // a bad pattern names nothing
	return paths
}
