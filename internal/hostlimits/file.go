package hostlimits

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

const signature = "# Written by safegh host-limits"

// A file is one of the configuration files, as it is and as it should be.
type file struct {
	path        string
	body        string // what it should hold below its first line
	found       string
	exists      bool
	own, edited bool
}

// signed adds the first line, whose checksum tells an edited file from one that any version wrote.
func signed(body string) string {
	sum := crc32.ChecksumIEEE([]byte(body))
	return fmt.Sprintf("%s (%08x), which leaves it alone once edited.\n%s", signature, sum, body)
}

// open does not follow a link in the file's own place: that is someone else's, as when it masks the file.
func (h *Host) open(name string) (file, error) {
	dir, err := h.path(filepath.Dir(name))
	if err != nil {
		return file{}, err
	}
	f := file{path: filepath.Join(dir, filepath.Base(name))}
	info, err := os.Lstat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	f.exists = true
	if err != nil || !info.Mode().IsRegular() {
		return f, err
	}
	text, err := os.ReadFile(f.path)
	f.found = string(text)
	_, body, _ := strings.Cut(f.found, "\n")
	f.own = f.found == signed(body)
	f.edited = !f.own && strings.Contains(f.found, signature)
	return f, err
}

func (f file) installed() bool { return f.found == signed(f.body) }

func (f file) state() string {
	switch {
	case !f.exists:
		return "not installed"
	case f.installed():
		return "installed"
	case f.own:
		return "out of date"
	case f.edited:
		return "edited since safegh wrote it"
	}
	return "not safegh's"
}

// write overrides the umask, since Netdata does not read as root.
func (f file) write() error {
	dir := filepath.Dir(f.path)
	if _, err := os.Stat(dir); err != nil {
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o755)); err != nil {
			return err
		}
	}
	return renameio.WriteFile(f.path, []byte(signed(f.body)), 0o644, renameio.WithStaticPermissions(0o644),
		renameio.WithTempDir(dir))
}

// remove takes the drop-in's folder too if it is empty. The other folders belong to packages.
func (f file) remove() error {
	err := os.Remove(f.path)
	if strings.HasSuffix(f.path, dropInName) {
		_ = os.Remove(filepath.Dir(f.path))
	}
	return err
}
