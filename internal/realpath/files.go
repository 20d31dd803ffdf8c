package realpath

import (
	"os"

	"github.com/safegh/safegh/internal/textfile"
)

// Exists reports whether anything has this name, if only a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether path leads to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Text returns what a file holds, or "" if it is missing, is no plain file, or is too large to be source.
func Text(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 8<<20 {
		return ""
	}
	text, _ := textfile.ReadFile(path)
	return string(text)
}
