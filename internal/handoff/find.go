package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/textfile"
)

var (
	extensions = []string{".md", ".markdown", ".mdown", ".mkd", ".mdx"}
	// skipped are folders of other people's files, or of generated ones.
	skipped = []string{
		".git", ".hg", ".svn", ".jj", "node_modules", "vendor", ".venv", "venv", "site-packages", "__pycache__", ".tox",
		".cache", ".terraform",
	}
)

// Find returns the blocks in the files at paths, whatever their names, and in the
// Markdown files of folders. Each problem names a path that could not be read.
func Find(paths []string) (blocks []Block, problems []error) {
	s := search{seen: map[string]bool{}}
	for _, path := range paths {
		if realpath.IsFolder(path) {
			s.folder(path)
		} else {
			s.file(path)
		}
	}
	return s.blocks, s.problems
}

type search struct {
	seen     map[string]bool
	blocks   []Block
	problems []error
}

// folder follows no link to another folder, which could loop or lead far away.
func (s *search) folder(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.fail(dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case slices.Contains(skipped, entry.Name()):
		case entry.IsDir():
			s.folder(path)
		case slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
			// A pipe would never end.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				s.file(path)
			}
		}
	}
}

func (s *search) file(path string) {
	identity, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(identity); err == nil {
		identity = resolved
	}
	if s.seen[identity] {
		return
	}
	s.seen[identity] = true
	text, err := textfile.ReadFile(path)
	if slices.Contains(text, 0) {
		err = errors.New("it holds NUL bytes, so it is not text, or is UTF-16 without a byte order mark")
	}
	if err != nil {
		s.fail(path, err)
	} else if strings.Contains(strings.ToLower(string(text)), "resume") {
		for _, b := range parse(withoutColours(string(text))) {
			b.Path = path
			s.blocks = append(s.blocks, b)
		}
	}
}

// withoutColours drops the codes that come along when a terminal's output is pasted in. One before a field
// would hide it.
func withoutColours(text string) string {
	return regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(text, "")
}

func (s *search) fail(path string, err error) {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	s.problems = append(s.problems, fmt.Errorf("%s: %w", path, err))
}
