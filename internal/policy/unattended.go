package policy

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/safegh/safegh/internal/xdg"
)

// A Log is a file that must change whenever the paths that it covers do. Relative paths are in the worktree.
type Log struct {
	File   string
	Covers []string // folders, files or patterns
	SetIn  string   // the policy file that asks for it
}

// readPath cleans a path or pattern, and expands a leading ~ or $HOME.
func readPath(path string) (string, error) {
	path = strings.TrimSpace(path)
	switch first, rest, _ := strings.Cut(path, "/"); first {
	case "~", "$HOME", "${HOME}":
		return filepath.Join(xdg.Home(), rest), nil
	}
	if path == "" {
		return "", errors.New("a path is empty")
	}
	return filepath.Clean(path), nil
}

func appendPattern(list *[]string) func(string) error {
	return func(text string) error {
		pattern, err := readPath(text)
		if err == nil && !doublestar.ValidatePattern(pattern) {
			err = fmt.Errorf("%q has a bracket or brace that is not closed", text)
		}
		*list = append(*list, pattern)
		return err
	}
}

func (p *Policy) readLogs(doc *document) error {
	return doc.eachTable("log", func(table map[string]any, fault func(error, ...string) error) error {
		log := Log{SetIn: doc.path}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			var err error
			switch key {
			case "file":
				if log.File, err = asString(table[key]); err == nil {
					log.File, err = readPath(log.File)
				}
			case "covers":
				var patterns []string
				patterns, err = asStrings(table[key])
				for _, pattern := range patterns {
					err = errors.Join(err, appendPattern(&log.Covers)(pattern))
				}
			default:
				err = errors.New("unknown key; the keys are file and covers")
			}
			if err != nil {
				return fault(err, key)
			}
		}
		if log.File == "" || len(log.Covers) == 0 {
			return fault(errors.New("it needs a file, and the paths that it covers"))
		}
		p.Logs = append(p.Logs, log)
		return nil
	})
}
