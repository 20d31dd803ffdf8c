package cited

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/review/internal/prose"
)

var (
	// No build leaves these behind, and they end no ordinary word.
	sourceExtensions = []string{
		".go", ".py", ".rs", ".ts", ".tsx", ".jsx", ".rb", ".java", ".kt", ".swift", ".c", ".h", ".cc", ".cpp",
		".hpp", ".cs", ".php", ".sh", ".md", ".sql", ".proto", ".vue", ".tf",
	}
	// These also end the names of products, such as Node.js, and of what a build makes.
	otherExtensions = []string{
		".js", ".mjs", ".cjs", ".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".txt", ".rst", ".html", ".css",
		".scss", ".xml", ".lock", ".mod", ".sum", ".csv", ".png", ".svg",
	}
)

// IsSource reports whether name ends as a source file's does.
func IsSource(name string) bool { return slices.Contains(sourceExtensions, path.Ext(name)) }

// IsFile reports whether name ends as any file's does.
func IsFile(name string) bool {
	return IsSource(name) || slices.Contains(otherExtensions, path.Ext(name))
}

var pathPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		inName = `\pL\pN_.@+\[\]()-`
		// It does not start with a slash, since an absolute path is not the repository's.
		name = `(?P<name>[` + inName + `][/` + inName + `]*?)`
		// What may follow a path, to name a place in the file.
		lines  = `:L?\d+(?:[-:,–]\d+)*`      // :42, :L42, :42-44 or :42:7
		symbol = `::?[\pL_][\w:.]*(?:\(\))?` // ::TestX or :Run()
		anchor = `#[\w-]+`
	)
	return regexp.MustCompile(`^(?:\./)?` + name + `(?:` + lines + `|` + symbol + `|` + anchor + `)?$`)
})

// asPath returns the path that word is, if it is one.
func asPath(word string, home repo.Name, inBackticks bool) []Citation {
	m, ok := prose.Find(pathPattern(), word)
	if !ok {
		return nil
	}
	name := m.Group("name")
	if !readsAsPath(name, inBackticks) || isOutside(name) {
		return nil
	}
	return []Citation{{Target: Target{Kind: Path, Repo: home, Key: name}, Text: word}}
}

// readsAsPath asks for more signs of a path, the less its ending says.
func readsAsPath(name string, inBackticks bool) bool {
	inFolder := strings.Contains(name, "/")
	switch {
	case name == path.Ext(name): // ".go" is a kind of file
		return false
	case IsSource(name):
		return true
	case IsFile(name): // but not Node.js
		return inFolder || inBackticks
	}
	return inFolder && inBackticks // but not and/or
}

// isOutside reports whether name, though it reads as a path, cannot be one in the repository.
func isOutside(name string) bool {
	first, _, inFolder := strings.Cut(name, "/")
	startsWithHost := inFolder && strings.LastIndex(first, ".") > 0 // github.com/a, and not .github/a
	isSite := startsWithHost || name == "docs.rs"
	isPackage := strings.HasPrefix(name, "@")
	isStandIn := strings.Contains(name, "path/to/")
	isUnclean := strings.Contains(name, "..") || strings.Contains(name, "//")
	return isSite || isPackage || isStandIn || isUnclean
}
