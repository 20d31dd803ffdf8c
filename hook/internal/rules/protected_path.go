package rules

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
)

// A search that has seen this many files gives up, and takes the removal for one of a protected path.
const maxSearched = 200_000

// protectedPath finds the deleting or moving of what the policy protects, or of a folder above it.
func protectedPath(c *call) *finding {
	if len(c.policy.Protect) == 0 || !slices.ContainsFunc(c.changes(), func(ch change) bool { return ch.removes }) {
		return nil
	}
	for _, pattern := range c.policy.Protect {
		p := c.protection(pattern)
		for _, ch := range c.changes() {
			if ch.removes && slices.ContainsFunc(ch.area, p.reachedBy) {
				return found("this would delete or move "+show(ch.path)+", and the user's policy protects "+pattern,
					"Paths that are spelled out, and that neither hold it nor lie in it, pass.").
					offer(liftRule(decision.ProtectedPath))
			}
		}
	}
	return nil
}

// A protection is one entry of the policy's protect.
type protection struct {
	paths resolver
	area  area     // all of it, or the folders that lead up to a **
	deep  []string // the spellings of a pattern with **, which covers only a part of area
}

func (c *call) protection(pattern string) protection {
	base, _, isDeep := strings.Cut(pattern, "/**")
	p := protection{paths: c.paths, area: c.area(filepath.Join("/", base))}
	for _, path := range matching(base) {
		p.area = append(p.area, c.area(path)...)
	}
	if isDeep {
		p.deep = []string{pattern, c.paths.entry(pattern)}
	}
	return p
}

// reachedBy reports whether removing a path could remove what is protected. An unknown name is taken for any name.
func (p protection) reachedBy(removed []string) bool {
	name := "*" // that a search looks for
	if at := slices.Index(removed, shell.Anything); at >= 0 {
		if at+1 < len(removed) {
			name = anyName(removed[at+1])
		}
		removed = removed[:at]
	}
	start := anyName("/" + strings.Join(removed, "/"))
	if !p.meets(start, true) {
		return false
	}
	if removesAll := name == "*"; removesAll && p.deep == nil {
		return true
	}
	return slices.ContainsFunc(matching(start), func(dir string) bool { return p.liesIn(dir, name) })
}

// meets reports whether path is in the protection's area, or, with orAbove, is a folder above it.
func (p protection) meets(path string, orAbove bool) bool {
	return p.paths.touches(change{area: newArea(path), removes: orAbove}, p.area)
}

func (p protection) protects(path string) bool {
	covers := func(pattern string) bool { return p.paths.covers(pattern, path) }
	return p.meets(path, false) && (p.deep == nil || slices.ContainsFunc(p.deep, covers))
}

func anyName(path string) string { return strings.ReplaceAll(path, shell.Unknown, "*") }

// liesIn looks on disk, from start down, for a protected path that has this name or is in a folder that has.
func (p protection) liesIn(start, name string) (lies bool) {
	// The search may be find's -iname, and a pattern that cannot be read may match anything.
	hasName := func(part string) bool {
		matched, err := filepath.Match(strings.ToLower(name), strings.ToLower(part))
		return matched || err != nil
	}
	visited := 0
	// What cannot be listed cannot be removed, so errors are passed over.
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, _ error) error {
		visited++
		named := slices.ContainsFunc(strings.Split(path[len(filepath.Dir(start)):], "/"), hasName)
		if (named && p.protects(path)) || visited > maxSearched {
			lies = true
			return filepath.SkipAll
		}
		if entry != nil && entry.IsDir() && !p.meets(path, true) {
			return filepath.SkipDir
		}
		return nil
	})
	return lies
}
