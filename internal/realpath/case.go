package realpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"
)

// A Disk tells whether two spellings are one path. Whether letter case matters is a property of each
// folder, not of the system: macOS can have volumes of both kinds, and so can Linux. So it asks the files.
type Disk struct {
	lstat       func(string) (fs.FileInfo, error)
	ignoresCase map[string]bool // by folder
}

// NewDisk returns a Disk that looks at files with lstat, which is [os.Lstat] for the real one.
func NewDisk(lstat func(string) (fs.FileInfo, error)) *Disk {
	return &Disk{lstat: lstat, ignoresCase: map[string]bool{}}
}

// SameName reports whether a and b are one name in dir, whether or not there is such a file yet.
func (d *Disk) SameName(dir, a, b string) bool {
	if a == b || !strings.EqualFold(a, b) {
		return a == b
	}
	first, firstErr := d.lstat(filepath.Join(dir, a))
	second, secondErr := d.lstat(filepath.Join(dir, b))
	if firstErr != nil && secondErr != nil {
		return d.IgnoresCase(dir)
	}
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// IgnoresCase reports whether letter case makes no difference to the names in dir. It tries one that is
// there. A folder that has none to try, or is not there yet, is taken to be like the one above it.
func (d *Disk) IgnoresCase(dir string) bool {
	ignores, known := d.ignoresCase[dir]
	if known {
		return ignores
	}
	const enough = 32
	some := names(dir, enough)
	at := slices.IndexFunc(some, func(name string) bool { return otherCase(name) != name })
	if at >= 0 {
		ignores = d.answersToOtherCase(dir, some[at])
	} else if parent := filepath.Dir(dir); parent != dir {
		ignores = d.IgnoresCase(parent)
	}
	d.ignoresCase[dir] = ignores
	return ignores
}

func (d *Disk) answersToOtherCase(dir, name string) bool {
	first, firstErr := d.lstat(filepath.Join(dir, name))
	second, secondErr := d.lstat(filepath.Join(dir, otherCase(name)))
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Respell returns path with its leading names spelled as in model, as far as they are the same names.
// Both are clean and absolute. The result can be compared with model as text.
func (d *Disk) Respell(path, model string) string {
	steps, modelSteps := strings.Split(path, "/"), strings.Split(model, "/")
	for i := range min(len(steps), len(modelSteps)) {
		if steps[i] != modelSteps[i] && !d.SameName(strings.Join(steps[:i], "/")+"/", steps[i], modelSteps[i]) {
			break
		}
		steps[i] = modelSteps[i]
	}
	return strings.Join(steps, "/")
}

// Same reports whether two clean, absolute paths differ at most in letter case that makes no difference.
func (d *Disk) Same(a, b string) bool { return strings.EqualFold(a, b) && d.Respell(a, b) == b }

// Stored returns a clean, absolute path in the letter case in which its names are stored.
func (d *Disk) Stored(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if dir == path {
		return path
	}
	dir = d.Stored(dir)
	if otherCase(name) != name && d.answersToOtherCase(dir, name) {
		all := names(dir, 0)
		if at := slices.IndexFunc(all, func(stored string) bool { return d.SameName(dir, name, stored) }); at >= 0 {
			name = all[at]
		}
	}
	return filepath.Join(dir, name)
}

// names returns at most limit of the names in dir, or all if that is 0. What cannot be listed has none.
func names(dir string, limit int) []string {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0) // opening a pipe would wait
	if err != nil {
		return nil
	}
	defer folder.Close()
	found, _ := folder.Readdirnames(limit)
	return found
}

// otherCase changes the case of the ASCII letters, on which all file systems agree.
func otherCase(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r > unicode.MaxASCII:
			return r
		case unicode.IsUpper(r):
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, name)
}
